package dev.payonce.gateway.acquiring.fx;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;

/**
 * What is locked for a time: a rate in yuan for one whole unit, and the margin on top of it in hundredths of a percent.
 * All the arithmetic of a conversion is here. It is exact until the end, and is then rounded half up to the fen, once.
 */
public record RateLock(
        @JsonFormat(shape = JsonFormat.Shape.STRING) BigDecimal rate, int marginBp, Instant expiresAt) {
    private static final BigDecimal MOST_FEN = BigDecimal.valueOf(Money.MAX_MINOR);

    /** The rate that the payer gets, margin included. */
    public BigDecimal payerRate() {
        return ExchangeRate.plain(rate.multiply(BigDecimal.ONE.add(BigDecimal.valueOf(marginBp, 4))));
    }

    /** What the payer is charged for a price. */
    Money due(Money price) {
        BigDecimal fen = fen(price, payerRate());
        if (fen.signum() == 0 || fen.compareTo(MOST_FEN) > 0) {
            throw Refusal.invalid("amount", "must come to between 0.01 and 100,000,000 yuan");
        }
        return Money.fen(fen.longValueExact());
    }

    /** The part of {@link #due} that is beyond the price's worth at the bare rate. */
    long marginFen(Money price) {
        return due(price).minor() - fen(price, rate).longValueExact();
    }

    private static BigDecimal fen(Money price, BigDecimal yuanEach) {
        return price.major().multiply(yuanEach).movePointRight(2).setScale(0, RoundingMode.HALF_UP);
    }
}
