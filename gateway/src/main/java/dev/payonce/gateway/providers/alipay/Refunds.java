package dev.payonce.gateway.providers.alipay;

import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.Outcome.Declined;
import dev.payonce.gateway.core.instruction.Outcome.Hinted;
import dev.payonce.gateway.core.instruction.Outcome.NotFound;
import dev.payonce.gateway.core.instruction.Outcome.Rejected;
import dev.payonce.gateway.core.instruction.Outcome.Stuck;
import dev.payonce.gateway.core.instruction.Outcome.Unknown;
import dev.payonce.gateway.core.instruction.Outcome.Waiting;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.providers.connector.Form;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Set;

/** Sends and queries refunds. Alipay pays each {@code out_request_no} of a trade at most once. */
record Refunds(Client client) {
    /** Refusals that no later attempt can change. */
    private static final Set<String> FINAL_REFUSALS = Set.of(
            "ACQ.REFUND_AMT_NOT_EQUAL_TOTAL",
            "ACQ.REASON_TRADE_REFUND_FEE_ERR",
            "ACQ.TRADE_HAS_FINISHED",
            "ACQ.TRADE_HAS_CLOSE",
            "ACQ.TRADE_NOT_ALLOW_REFUND",
            "ACQ.NOT_ALLOW_PARTIAL_REFUND");

    ProviderReport send(Instruction refund, InstructionRequest.Refund request) throws IOException {
        Form business = naming(refund, request)
                .with("refund_amount", Yuan.of(refund.amount()))
                .with("refund_reason", request.reason() == null ? null : Charges.plain(request.reason()));
        Answer answer = client.call("alipay.trade.refund", Client.about(business));
        if (answer.turnedAway()) {
            // Unsigned, it may call a person but must not end the refund.
            Outcome refusal = answer.verified() ? new Rejected(answer.code()) : new Stuck(answer.code());
            return new ProviderReport(refusal, ReportedTerms.NONE, answer.raw());
        }
        if (answer.verified() && FINAL_REFUSALS.contains(answer.result())) {
            return unlessPaidBefore(answer, refund, request);
        }
        // The answer has the trade's running total and no refund number, so it proves only a trade's first refund.
        Money total = Yuan.parse(answer.fields().get("refund_fee"));
        boolean proven = refund.amount().equals(total)
                && answer.fields().get("out_trade_no").equals(request.charge().value());
        return answer.report(
                _ -> ofSend(answer, proven),
                proven ? new ReportedTerms(refund.no().value(), null, total, null) : ReportedTerms.NONE);
    }

    ProviderReport query(Instruction refund, InstructionRequest.Refund request) throws IOException {
        var business = new HashMap<String, Object>(naming(refund, request).asMap());
        business.put("query_options", List.of("gmt_refund_pay"));
        Answer answer =
                client.call("alipay.trade.fastpay.refund.query", new Form().with("biz_content", Json.write(business)));
        Form fields = answer.fields();
        if (fields.has("out_trade_no")
                && !fields.get("out_trade_no").equals(request.charge().value())) {
            return answer.report(_ -> new Unknown("an answer about another trade"), ReportedTerms.NONE);
        }
        return answer.report(
                Refunds::ofQuery,
                new ReportedTerms(fields.quote("out_request_no"), null, Yuan.parse(fields.get("refund_amount")), null));
    }

    /** An earlier send of this very refund can be why the trade has nothing left to give. */
    private ProviderReport unlessPaidBefore(Answer refusal, Instruction refund, InstructionRequest.Refund request)
            throws IOException {
        ProviderReport found = query(refund, request);
        return found.outcome() instanceof NotFound
                ? new ProviderReport(new Declined(refusal.code()), found.echo(), refusal.raw())
                : found;
    }

    private static Outcome ofSend(Answer answer, boolean proven) {
        return switch (answer.result()) {
            case Answer.OK -> {
                if (!answer.fields().get("fund_change").equals("Y")) {
                    // Alipay asks for a pause before the query, which could otherwise miss the refund.
                    yield new Waiting();
                }
                yield proven ? answer.succeeded("out_trade_no", "refund_fee", "gmt_refund_pay") : new Hinted(null);
            }
            case "ACQ.SELLER_BALANCE_NOT_ENOUGH", "ACQ.REASON_TRADE_BEEN_FREEZEN" -> new Stuck(answer.code());
            case Outcomes.NO_SUCH_TRADE, "ACQ.INVALID_PARAMETER", "ACQ.ACCESS_FORBIDDEN", "ACQ.TRADE_STATUS_ERROR" ->
                new Rejected(answer.code());
            default -> answer.unknown();
        };
    }

    private static Outcome ofQuery(Answer answer) {
        return switch (answer.result()) {
            case Answer.OK ->
                switch (answer.fields().get("refund_status")) {
                    case "REFUND_SUCCESS" -> answer.succeeded("out_request_no", "refund_amount", "gmt_refund_pay");
                    case "" -> new NotFound();
                    default -> new Unknown("refund_status " + answer.fields().quote("refund_status"));
                };
            case Outcomes.NO_SUCH_TRADE -> new NotFound();
            default -> answer.unknown();
        };
    }

    private static Form naming(Instruction refund, InstructionRequest.Refund request) {
        return new Form()
                .with("out_trade_no", request.charge().value())
                .with("out_request_no", refund.no().value());
    }
}
