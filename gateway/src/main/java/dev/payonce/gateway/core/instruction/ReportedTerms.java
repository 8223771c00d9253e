package dev.payonce.gateway.core.instruction;

import dev.payonce.gateway.infra.value.Money;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a provider's message says that it is about. Each part is present if the message carries it.
 *
 * @param number the instruction's own number: the refund's, in a message about a refund
 * @param payee the provider account
 * @param amount the gross amount, before coupons and fees
 * @param reference the business number that was attached to the request
 */
public record ReportedTerms(
        @Nullable String number,
        @Nullable String payee,
        @Nullable Money amount,
        @Nullable String reference) {
    public static final ReportedTerms NONE = new ReportedTerms(null, null, null, null);

    /** The first way in which the message is not about this instruction, or null if it is. */
    @Nullable
    String disagreement(Instruction instruction) {
        return Stream.of(
                        compare("number", instruction.no().value(), number),
                        compare("payee", instruction.route().payee(), payee),
                        compare("amount", instruction.amount(), amount),
                        compare("attached number", instruction.reference(), reference))
                .flatMap(Optional::stream)
                .findFirst()
                .orElse(null);
    }

    /** A success counts only if it says what succeeded and for how much. */
    boolean provesSuccess() {
        return number != null && amount != null;
    }

    private static Optional<String> compare(String field, Object ours, @Nullable Object theirs) {
        return theirs == null || theirs.equals(ours)
                ? Optional.empty()
                : Optional.of(field + " is " + ours + " in our record and " + theirs + " in the provider's");
    }
}
