package dev.payonce.gateway.acquiring.checkout;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.acquiring.payment.Sale;
import dev.payonce.gateway.infra.value.Money;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Amounts as payers read and type them, in exact decimals. */
public final class Amounts {
    /** The most that can be typed behind a printed code. */
    public static final Money LIMIT = Money.fen(5_000_000);

    // Some keypads have only a comma or a Chinese full stop. With at most two digits after it, it is the decimal point.
    private static final Pattern TYPED = Pattern.compile("([0-9０-９]{0,9})(?:[.,。．]([0-9０-９]{0,2}))?");

    private Amounts() {}

    /** Empty unless the text is yuan from 0.01 to the limit. Nothing is ever rounded. */
    static Optional<Money> parse(String typed) {
        Matcher parts = TYPED.matcher(typed.strip());
        if (!parts.matches()) {
            return Optional.empty();
        }
        long fen = new BigDecimal("0" + parts.group(1) + "." + requireNonNullElse(parts.group(2), ""))
                .movePointRight(2)
                .longValueExact();
        return fen > 0 && fen <= LIMIT.minor() ? Optional.of(Money.fen(fen)) : Optional.empty();
    }

    public static String format(Money amount) {
        BigDecimal major = amount.major();
        return String.format(Locale.ROOT, "%,." + major.scale() + "f", major);
    }

    static String withUnit(Money amount) {
        return (amount.currency().equals(Money.CNY) ? "¥" : amount.currency().getCurrencyCode() + " ") + format(amount);
    }

    /** Only a sale that is wholly in yuan has the sign, since the yen's is the same. */
    static String unit(Sale sale) {
        return sale.amount().currency().equals(Money.CNY)
                ? "¥"
                : sale.due().currency().getCurrencyCode();
    }
}
