package dev.payonce.sandbox.wechat;

import dev.payonce.sandbox.books.Opening;
import dev.payonce.sandbox.books.Payout;
import dev.payonce.sandbox.books.Payouts;
import dev.payonce.sandbox.books.Reference;
import dev.payonce.sandbox.network.Transfers;
import dev.payonce.sandbox.script.Cue;
import dev.payonce.sandbox.script.Fault;
import dev.payonce.sandbox.store.Json;
import io.helidon.http.HeaderNames;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** WeChat Pay's transfers to a user's wallet, which the user has to confirm. */
final class WechatPayouts {
    private static final long MIN_FEN = 10;
    private static final long NAME_NEEDED_FROM_FEN = 2000_00;

    private final WechatDialect dialect;
    private final Transfers transfers;

    WechatPayouts(WechatDialect dialect, Transfers transfers) {
        this.dialect = dialect;
        this.transfers = transfers;
    }

    ObjectNode create(WechatCall call, Cue cue) {
        Payouts.Sending sending = transfers
                .send(call.account(), wanted(call), cue)
                .orElseThrow(() -> call.rejection(Fault.SHORT_BALANCE));
        if (sending.result() == Opening.Result.NUMBER_USED) {
            throw WechatError.INVALID_REQUEST.because("商户单号重复，且与之前请求不一致");
        }
        Payout payout = sending.payout();
        // However quick the recipient is, the first answer is written before they confirm.
        boolean waiting = payout.state() == Payout.State.WAITING
                || (sending.result() == Opening.Result.NEW && payout.paidAtMs() != 0);
        ObjectNode answer = named(payout);
        return waiting
                ? answer.put("state", "WAIT_USER_CONFIRM").put("package_info", "affirm" + payout.providerNumber())
                : answer;
    }

    ObjectNode query(WechatCall call, Cue cue) {
        return described(transfers.queried(existing(call), cue))
                .put("appid", call.account().appId());
    }

    ObjectNode cancel(WechatCall call) {
        Payout payout = transfers
                .steer(existing(call), Payout.Course.at(Payout.State.CANCELLED))
                .orElseGet(() -> existing(call));
        if (payout.state() != Payout.State.CANCELLED) {
            throw WechatError.INVALID_REQUEST.because("当前单据状态不可撤销");
        }
        return named(payout).put("update_time", Resources.time(payout.updatedAtMs()));
    }

    /** As in a query's answer and a callback. */
    static ObjectNode described(Payout payout) {
        return named(payout)
                .put("mch_id", payout.payee())
                .put("transfer_amount", payout.amountFen())
                .put("openid", payout.request().recipient())
                .put("update_time", Resources.time(payout.updatedAtMs()));
    }

    private Payout.Request wanted(WechatCall call) {
        JsonNode body = call.check(Shapes.TRANSFER);
        long amountFen = body.path("transfer_amount").asLong();
        String name = Json.text(body, "user_name");
        if (amountFen < MIN_FEN) {
            throw WechatError.PARAM_ERROR.because("/body/transfer_amount must be at least " + MIN_FEN);
        }
        if (name == null && amountFen >= NAME_NEEDED_FROM_FEN) {
            throw WechatError.PARAM_ERROR.because("/body/user_name is required from 2000 yuan");
        }
        String serial = call.request()
                .headers()
                .value(HeaderNames.create("Wechatpay-Serial"))
                .orElse("");
        return new Payout.Request(
                Reference.of(body.path("out_bill_no").asString()),
                amountFen,
                body.path("openid").asString(),
                name == null ? null : dialect.decrypt(call.account(), serial, name),
                Json.text(body, "notify_url"));
    }

    private static Payout existing(WechatCall call) {
        return call.payout().orElseThrow(() -> call.rejection(Fault.NOT_FOUND));
    }

    private static ObjectNode named(Payout payout) {
        ObjectNode node = Json.object()
                .put("out_bill_no", payout.number())
                .put("transfer_bill_no", payout.providerNumber())
                .put("create_time", Resources.time(payout.createdAtMs()));
        return switch (payout.state()) {
            case WAITING -> node.put("state", "WAIT_USER_CONFIRM");
            case PROCESSING -> node.put("state", "PROCESSING");
            case SUCCEEDED, BOUNCED -> node.put("state", "SUCCESS");
            case CANCELLED -> node.put("state", "CANCELLED");
            case FAILED ->
                node.put("state", "FAIL")
                        .put("fail_reason", reason(payout.course().failure()));
        };
    }

    private static String reason(Payout.Failure failure) {
        return switch (failure) {
            case BALANCE -> "NOT_ENOUGH";
            case RECIPIENT -> "NAME_NOT_CORRECT";
            case UNCONFIRMED -> "OVERDUE_CLOSE";
            case OTHER -> "ACCOUNT_FROZEN";
        };
    }
}
