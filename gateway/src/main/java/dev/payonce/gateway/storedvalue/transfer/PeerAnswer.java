package dev.payonce.gateway.storedvalue.transfer;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Names;
import java.util.Currency;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The answer to every message about a transfer: where it now stands at the receiving bank.
 *
 * @param id the receiver's; null only if the state is unknown
 * @param code why it was refused
 */
record PeerAnswer(
        String number,
        Incoming.State state,
        @Nullable String id,
        long amount,
        String currency,
        @Nullable String code) {
    private static final Pattern CODE = Pattern.compile("[a-z0-9_]{1,64}");

    /** @throws IllegalArgumentException if the answer is not one that the protocol allows */
    static PeerAnswer read(JsonNode answer) {
        var state = Names.parse(Incoming.State.class, answer.required("state").stringValue());
        return new PeerAnswer(
                AnswerFields.text(answer, "number", Message.NUMBER),
                state,
                state == Incoming.State.UNKNOWN ? null : AnswerFields.text(answer, "id", Message.NUMBER),
                AnswerFields.amount(answer),
                AnswerFields.text(answer, "currency", AnswerFields.CURRENCY),
                state == Incoming.State.REFUSED ? AnswerFields.text(answer, "code", CODE) : null);
    }

    Outcome outcome() {
        return switch (state) {
            case UNKNOWN -> new Outcome.NotFound();
            case PREPARED -> new Outcome.Prepared(requireNonNull(id));
            case CREDITED -> new Outcome.Succeeded(requireNonNull(id), null);
            case REFUSED -> new Outcome.Declined(requireNonNull(code));
            case CANCELLED -> new Outcome.Declined(Failure.CANCELLED.code());
        };
    }

    ReportedTerms echo() {
        return new ReportedTerms(number, null, new Money(amount, Currency.getInstance(currency)), null);
    }
}
