package dev.payonce.gateway.providers.unionpay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.Outcome.Hinted;
import dev.payonce.gateway.core.instruction.Outcome.Rejected;
import dev.payonce.gateway.core.instruction.Outcome.Stuck;
import dev.payonce.gateway.core.instruction.Outcome.Waiting;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.infra.value.Recipient;
import dev.payonce.gateway.providers.connector.Form;
import dev.payonce.gateway.providers.unionpay.Outcomes.Code;
import java.io.IOException;
import java.util.Base64;
import java.util.Set;

/** Sends and queries payouts to bank cards (代付). Each form that comes in already names its payout. */
record Transfers(Client client) {
    private static final String PRODUCT = "000401";

    /** These fail a purchase, but a payout can still succeed after them. */
    private static final Set<String> UNDECIDED = Set.of("01", "60");

    ProviderReport send(Form request, Recipient recipient) throws IOException {
        String holder = "{customerNm=" + recipient.name() + "}";
        request.with("bizType", PRODUCT)
                .with("channelType", "07")
                .with("accType", "01")
                .with("accNo", recipient.account())
                .with("customerInfo", Base64.getEncoder().encodeToString(holder.getBytes(UTF_8)));
        Answer answer = client.transact(Outcomes.PAYOUT, "00", request);
        // Even unsigned this is safe to report: it calls a person, and the payout stays open.
        return Code.of(answer.code()) == Code.TURNED_AWAY
                ? new ProviderReport(new Stuck(answer.code()), ReportedTerms.NONE, answer.raw())
                : answer.report(Transfers::ofSend);
    }

    ProviderReport query(Form request) throws IOException {
        return client.query(request.with("bizType", PRODUCT))
                .report(answer -> UNDECIDED.contains(answer.originalCode())
                        ? answer.unknown()
                        : Outcomes.ofQuery(answer, Outcomes.PAYOUT));
    }

    private static Outcome ofSend(Answer answer) {
        return switch (Code.of(answer.code())) {
            case OK, OK_WITH_DEFECT -> new Hinted(null);
            case IN_PROGRESS, DUPLICATE -> new Waiting();
            case NOT_ALLOWED, SHORT_OF_FUNDS, NEEDS_A_PERSON -> new Stuck(answer.code());
            case FAILED -> UNDECIDED.contains(answer.code()) ? answer.unknown() : new Rejected(answer.code());
            default -> answer.unknown();
        };
    }
}
