package dev.payonce.gateway.infra.value;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a payment asks of the payer's credit: either that there is none, or so many Huabei instalments.
 *
 * @param forbidden Whether Huabei and credit cards are forbidden.
 * @param instalments The number of Huabei instalments, or null.
 * @param feeBorneBy Who pays the fee for the instalments. Null without them.
 */
public record CreditTerms(
        boolean forbidden,
        @Nullable Integer instalments,
        @Nullable Party feeBorneBy) {
    public static final CreditTerms FORBIDDEN = new CreditTerms(true, null, null);
    public static final List<Integer> COUNTS = List.of(3, 6, 12);

    public enum Party {
        MERCHANT,
        PAYER
    }
}
