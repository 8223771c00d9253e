package dev.payonce.gateway.infra.value;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One of the places that a payer's money came from. A provider's word on it never decides whether a payment is paid.
 *
 * @param source What kind of money it was.
 * @param providerCode The provider's own word for it.
 * @param amount Its part, in minor units of `payer_currency`. Null if the provider did not say.
 * @param instalments How many instalments the payer will repay it in. Null if the provider did not say.
 */
public record Fund(
        Source source,
        String providerCode,
        @Nullable Long amount,
        @Nullable Integer instalments) {
    public static final int MAX_PARTS = 20;
    private static final Pattern CODE = Pattern.compile("\\w{1,64}");

    public enum Source {
        /** Money that the payer keeps with the provider. */
        BALANCE,
        DEBIT_CARD,
        CREDIT_CARD,
        /** A bank card that may be either. */
        CARD,
        /** Credit from the provider itself, such as Huabei. */
        CREDIT_LINE,
        PREPAID,
        /** A coupon or points, for which the merchant is paid. */
        COUPON,
        /** A coupon for which the merchant is not paid. */
        MERCHANT_COUPON,
        /** An account's bonus, in the wallet. */
        BONUS,
        OTHER
    }

    /** Empty unless the code is fit to store and show. */
    public static Optional<Fund> of(Source source, String providerCode) {
        return CODE.matcher(providerCode).matches()
                ? Optional.of(new Fund(source, providerCode, null, null))
                : Optional.empty();
    }

    public Fund worth(@Nullable Money part) {
        return new Fund(source, providerCode, part == null ? null : part.minor(), instalments);
    }

    public Fund inInstalments(int count) {
        return new Fund(source, providerCode, amount, count);
    }

    /** As it is stored: null for none. */
    public static @Nullable String write(List<Fund> funding) {
        return funding.isEmpty() ? null : Json.write(funding);
    }

    public static List<Fund> read(@Nullable String stored) {
        return stored == null ? List.of() : List.of(Json.MAPPER.readValue(stored, Fund[].class));
    }
}
