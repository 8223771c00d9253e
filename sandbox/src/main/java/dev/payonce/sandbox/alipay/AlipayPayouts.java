package dev.payonce.sandbox.alipay;

import dev.payonce.sandbox.bills.Printing;
import dev.payonce.sandbox.books.Opening;
import dev.payonce.sandbox.books.Payout;
import dev.payonce.sandbox.books.Payouts;
import dev.payonce.sandbox.books.Reference;
import dev.payonce.sandbox.keys.Crypto;
import dev.payonce.sandbox.network.Transfers;
import dev.payonce.sandbox.script.Cue;
import dev.payonce.sandbox.script.Fault;
import dev.payonce.sandbox.store.Json;
import dev.payonce.sandbox.wire.Rejection;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Alipay's transfers to an Alipay account. */
final class AlipayPayouts {
    private static final long MIN_FEN = 10;
    private static final Set<String> IDENTITY_TYPES = Set.of("ALIPAY_USER_ID", "ALIPAY_OPEN_ID", "ALIPAY_LOGON_ID");

    private final Transfers transfers;

    AlipayPayouts(Transfers transfers) {
        this.transfers = transfers;
    }

    ObjectNode transfer(AlipayCall call, Cue cue) {
        Payouts.Sending sending = transfers
                .send(call.account(), wanted(call.request()), cue)
                .orElseThrow(() -> refusal(Payout.Failure.BALANCE));
        Payout payout = sending.payout();
        if (sending.result() == Opening.Result.NUMBER_USED) {
            throw AlipayError.failed("PAYMENT_INFO_INCONSISTENCY", "两次请求商户单号一样，但是参数不一致");
        }
        if (payout.state() == Payout.State.FAILED) {
            throw refusal(payout.course().failure());
        }
        return named(payout).put("trans_date", Printing.time(payout.createdAtMs()));
    }

    ObjectNode query(AlipayCall call, Cue cue) {
        if (call.request().optional("order_id").isEmpty()) {
            call.request().required("out_biz_no");
            checkProduct(call.request());
        }
        Payout payout = transfers.queried(call.payout().orElseThrow(() -> call.rejection(Fault.NOT_FOUND)), cue);
        ObjectNode answer = named(payout).put("trans_amount", Printing.yuan(payout.amountFen()));
        if (payout.paidAtMs() != 0) {
            answer.put("pay_date", Printing.time(payout.paidAtMs()));
        }
        if (payout.state() == Payout.State.FAILED) {
            ObjectNode error = refusal(payout.course().failure()).answer();
            answer.set("error_code", error.get("sub_code")).set("fail_reason", error.get("sub_msg"));
        }
        return answer;
    }

    private static Payout.Request wanted(AlipayRequest request) {
        checkProduct(request);
        long amountFen = request.fen("trans_amount");
        JsonNode payee = request.content().path("payee_info");
        String identity = payee.path("identity").asString("");
        String type = payee.path("identity_type").asString("");
        String name = Json.text(payee, "name");
        if (amountFen < MIN_FEN) {
            throw AlipayError.failed("EXCEED_LIMIT_SM_MIN_AMOUNT", "单笔最低转账金额0.1元");
        }
        if (identity.isEmpty() || !IDENTITY_TYPES.contains(type) || (type.equals("ALIPAY_LOGON_ID") && name == null)) {
            throw AlipayError.parameter("payee_info needs identity and identity_type, and name with a logon id");
        }
        return new Payout.Request(Reference.of(request.number("out_biz_no")), amountFen, identity, name, null);
    }

    private static void checkProduct(AlipayRequest request) {
        if (!request.required("product_code").equals("TRANS_ACCOUNT_NO_PWD")
                || !request.required("biz_scene").equals("DIRECT_TRANSFER")) {
            throw AlipayError.parameter("product_code must be TRANS_ACCOUNT_NO_PWD, and biz_scene DIRECT_TRANSFER");
        }
    }

    private static ObjectNode named(Payout payout) {
        String status = switch (payout.state()) {
            case WAITING, PROCESSING -> "DEALING";
            case SUCCEEDED -> "SUCCESS";
            case FAILED -> "FAIL";
            case CANCELLED -> "CLOSED";
            case BOUNCED -> "REFUND";
        };
        return Trades.success()
                .put("out_biz_no", payout.number())
                .put("order_id", payout.providerNumber())
                .put("pay_fund_order_id", Crypto.digits(payout.providerNumber(), 32))
                .put("status", status);
    }

    private static Rejection refusal(Payout.Failure failure) {
        return switch (failure) {
            case BALANCE -> AlipayError.failed("PAYER_BALANCE_NOT_ENOUGH", "付款方余额不足");
            case RECIPIENT -> AlipayError.failed("PAYEE_NOT_EXIST", "收款账号不存在或姓名有误");
            case UNCONFIRMED, OTHER -> AlipayError.failed("PAYEE_ACCOUNT_STATUS_ERROR", "收款方账号状态异常");
        };
    }
}
