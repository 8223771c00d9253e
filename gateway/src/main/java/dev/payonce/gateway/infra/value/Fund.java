package dev.payonce.gateway.infra.value;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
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

    /** Funding with no amounts is the same for most payments, and parsing it was a thirtieth of reading one. */
    private static final Map<String, List<Fund>> USUAL = new ConcurrentHashMap<>();

    private static final int MAX_USUAL = 1000;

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
        if (stored == null) {
            return List.of();
        }
        List<Fund> funding = USUAL.get(stored);
        if (funding == null) {
            funding = List.of(Json.MAPPER.readValue(stored, Fund[].class));
            if (USUAL.size() < MAX_USUAL && funding.stream().allMatch(fund -> fund.amount() == null)) {
                USUAL.put(stored, funding);
            }
        }
        return funding;
    }
}
