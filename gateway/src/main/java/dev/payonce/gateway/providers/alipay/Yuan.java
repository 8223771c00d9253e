package dev.payonce.gateway.providers.alipay;

import dev.payonce.gateway.infra.value.Money;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Alipay's amounts, which are decimal yuan. Both directions are exact. */
final class Yuan {
    private static final Pattern FORM = Pattern.compile("[0-9]{1,15}(\\.[0-9]{1,2})?");

    private Yuan() {}

    static String of(Money amount) {
        return BigDecimal.valueOf(amount.minor(), 2).toPlainString();
    }

    /** Null for anything but a plain amount in whole fen. */
    static @Nullable Money parse(String text) {
        return FORM.matcher(text).matches()
                ? Money.fen(new BigDecimal(text).movePointRight(2).longValueExact())
                : null;
    }
}
