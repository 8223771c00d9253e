package dev.payonce.gateway.acquiring.fx;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.payonce.gateway.infra.schema.Decimal;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.Currency;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What one whole unit of a currency is worth in yuan, before any margin.
 *
 * @param currency The foreign currency.
 * @param rate The yuan for one whole unit of it, as an exact decimal.
 * @param source Where the rate came from, in the operator's words, or `ecb`.
 * @param asOf The time that the rate is for.
 * @param staleAt From when no quote is made on it.
 */
@SchemaName(value = "ExchangeRate", page = "ExchangeRates")
public record ExchangeRate(
        Currency currency,

        @Decimal @JsonFormat(shape = JsonFormat.Shape.STRING)
        BigDecimal rate,

        String source,
        Instant asOf,
        Instant staleAt) {
    /** The significant digits that a rate may have, and that a cross rate is rounded to. */
    static final MathContext DIGITS = new MathContext(10, RoundingMode.HALF_EVEN);

    private static final Pattern DECIMAL = Pattern.compile("[0-9]{1,7}(\\.[0-9]{1,15})?");
    private static final BigDecimal LEAST = new BigDecimal("0.000001");
    private static final BigDecimal MOST = new BigDecimal("1000");

    public ExchangeRate {
        if (rate.compareTo(LEAST) < 0 || rate.compareTo(MOST) > 0 || plain(rate).precision() > DIGITS.getPrecision()) {
            throw Refusal.invalid(
                    "rate",
                    "of " + currency + " must be from " + LEAST + " to " + MOST + " yuan, in at most "
                            + DIGITS.getPrecision() + " significant digits");
        }
        rate = plain(rate);
    }

    public boolean isStale(Instant now) {
        return !now.isBefore(staleAt);
    }

    static Currency foreign(String code) {
        return Money.foreignCurrency(code)
                .orElseThrow(() -> Refusal.invalid("currency", "must be an ISO 4217 code in capitals, other than CNY"));
    }

    /** Empty unless the text is a positive number in digits and a point. */
    public static Optional<BigDecimal> decimal(String text) {
        return Optional.of(text)
                .filter(DECIMAL.asMatchPredicate())
                .map(BigDecimal::new)
                .filter(number -> number.signum() > 0);
    }

    /** One spelling for each value, with no trailing zero and no exponent. */
    static BigDecimal plain(BigDecimal number) {
        return new BigDecimal(number.stripTrailingZeros().toPlainString());
    }
}
