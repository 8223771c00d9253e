package dev.payonce.gateway.infra.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Currency;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** An exact amount, in the currency's minor units. */
public record Money(long minor, Currency currency) {
    public static final Currency CNY = Currency.getInstance("CNY");

    /** The most that one request may name. */
    public static final long MAX_MINOR = 10_000_000_000L;

    private static final Map<String, Currency> FOREIGN = Currency.availableCurrencies()
            .filter(each -> !each.equals(CNY) && each.getDefaultFractionDigits() >= 0)
            .collect(Collectors.toUnmodifiableMap(Currency::getCurrencyCode, each -> each));

    public Money {
        if (minor < 0) {
            throw new IllegalArgumentException("An amount cannot be negative: " + minor);
        }
    }

    public static Money fen(long fen) {
        return new Money(fen, CNY);
    }

    /** That {@code part} in {@code whole} of the total, rounded down. No step overflows. */
    public static long proRata(long total, long part, long whole) {
        return BigInteger.valueOf(total)
                .multiply(BigInteger.valueOf(part))
                .divide(BigInteger.valueOf(whole))
                .longValueExact();
    }

    /** Empty for CNY, and for what has no minor unit in ISO 4217, such as gold. */
    public static Optional<Currency> foreignCurrency(String code) {
        return Optional.ofNullable(FOREIGN.get(code));
    }

    /** In whole units, with as many decimals as ISO 4217 gives the currency. */
    public BigDecimal major() {
        return BigDecimal.valueOf(minor, currency.getDefaultFractionDigits());
    }

    @Override
    public String toString() {
        return minor + " " + currency;
    }
}
