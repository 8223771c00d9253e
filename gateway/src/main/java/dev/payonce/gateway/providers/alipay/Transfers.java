package dev.payonce.gateway.providers.alipay;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.Outcome.Bounced;
import dev.payonce.gateway.core.instruction.Outcome.Declined;
import dev.payonce.gateway.core.instruction.Outcome.Hinted;
import dev.payonce.gateway.core.instruction.Outcome.NotFound;
import dev.payonce.gateway.core.instruction.Outcome.Rejected;
import dev.payonce.gateway.core.instruction.Outcome.Stuck;
import dev.payonce.gateway.core.instruction.Outcome.Succeeded;
import dev.payonce.gateway.core.instruction.Outcome.Unknown;
import dev.payonce.gateway.core.instruction.Outcome.Waiting;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Recipient;
import dev.payonce.gateway.providers.connector.Form;
import dev.payonce.gateway.providers.connector.TransferScene;
import java.io.IOException;
import java.util.HashMap;
import java.util.Optional;

/** Sends and queries payouts to Alipay accounts. Alipay pays each {@code out_biz_no} at most once. */
record Transfers(Client client, TransferScene scene) {

    ProviderReport send(Dispatch dispatch) throws IOException {
        Instruction payout = dispatch.instruction();
        Recipient recipient = requireNonNull(dispatch.recipient());
        String remark = Charges.plain(dispatch.subject());
        Form payee = new Form()
                .with("identity", recipient.account())
                .with("identity_type", AlipayProvider.hasUserId(recipient) ? "ALIPAY_USER_ID" : "ALIPAY_LOGON_ID")
                .with("name", recipient.name());
        var business = new HashMap<String, Object>(naming(payout)
                .with("trans_amount", Yuan.of(payout.amount()))
                .with("order_title", remark)
                .with("transfer_scene_name", scene.name())
                .asMap());
        business.put("payee_info", payee.asMap());
        business.put("transfer_scene_report_infos", scene.report(remark));
        Answer answer =
                client.call("alipay.fund.trans.uni.transfer", new Form().with("biz_content", Json.write(business)));
        if (answer.turnedAway()) {
            // Even unsigned this is safe to report: it calls a person, and the payout stays open.
            return new ProviderReport(new Stuck(answer.code()), ReportedTerms.NONE, answer.raw());
        }
        return answer.report(Transfers::ofSend, echo(answer));
    }

    ProviderReport query(Instruction payout) throws IOException {
        Answer answer = client.call("alipay.fund.trans.common.query", Client.about(naming(payout)));
        return answer.report(Transfers::ofQuery, echo(answer));
    }

    private static Outcome ofSend(Answer answer) {
        return switch (answer.result()) {
            // Whatever its status, this answer need not name the amount.
            case Answer.OK -> new Hinted(null);
            case "ACQ.PAYER_BALANCE_NOT_ENOUGH", "ACQ.BALANCE_IS_NOT_ENOUGH", "ACQ.PRODUCT_NOT_SIGN" ->
                new Stuck(answer.code());
            case "ACQ.PAYEE_NOT_EXIST",
                    "ACQ.PAYEE_ACCOUNT_STATUS_ERROR",
                    "ACQ.PAYEE_USER_INFO_ERROR",
                    "ACQ.INVALID_PARAMETER" -> new Rejected(answer.code());
            case String code when code.startsWith("ACQ.EXCEED_LIMIT_") -> new Rejected(answer.code());
            default -> answer.unknown();
        };
    }

    private static Outcome ofQuery(Answer answer) {
        return switch (answer.result()) {
            case Answer.OK -> answer.fields().has("out_biz_no") ? ofStatus(answer) : new Unknown("no out_biz_no");
            case "ACQ.ORDER_NOT_EXIST" -> new NotFound();
            default -> answer.unknown();
        };
    }

    private static Outcome ofStatus(Answer answer) {
        Form fields = answer.fields();
        Optional<String> orderId =
                fields.token("order_id").filter(_ -> echo(answer).amount() != null);
        String status = fields.get("status");
        var incomplete = new Unknown("a success without its order_id or amount");
        return switch (status) {
            case "SUCCESS" -> orderId.isPresent() ? new Succeeded(orderId.get(), answer.time("pay_date")) : incomplete;
            case "REFUND" -> orderId.isPresent() ? new Bounced(orderId.get()) : incomplete;
            case "FAIL", "CLOSED" -> new Declined(requireNonNullElse(fields.quote("error_code"), status));
            case "DEALING", "WAIT_PAY" -> new Waiting();
            default -> new Unknown("status " + fields.quote("status"));
        };
    }

    private static ReportedTerms echo(Answer answer) {
        return new ReportedTerms(
                answer.fields().quote("out_biz_no"),
                null,
                Yuan.parse(answer.fields().get("trans_amount")),
                null);
    }

    private static Form naming(Instruction payout) {
        return new Form()
                .with("out_biz_no", payout.no().value())
                .with("product_code", "TRANS_ACCOUNT_NO_PWD")
                .with("biz_scene", "DIRECT_TRANSFER");
    }
}
