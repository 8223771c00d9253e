package dev.payonce.gateway.acquiring.fx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.infra.value.Money;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Currency;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;

/** Conversions and shares, against arithmetic on whole numbers. */
class ArithmeticTest {
    private static RateLock lock(BigDecimal rate, int marginBp) {
        return new RateLock(rate, marginBp, Instant.EPOCH);
    }

    private static long due(long minor, String currency, String rate, int marginBp) {
        return lock(new BigDecimal(rate), marginBp)
                .due(new Money(minor, Currency.getInstance(currency)))
                .minor();
    }

    @Example
    void eachCurrencyHasItsOwnExponentAndHalvesGoUp() {
        assertThat(due(1000, "JPY", "0.0475", 0)).isEqualTo(4750);
        assertThat(due(1000, "USD", "7.1", 0)).isEqualTo(7100);
        assertThat(due(1000, "KWD", "23.25", 0)).isEqualTo(2325);
        assertThat(due(1, "JPY", "0.045", 0)).isEqualTo(5);
        assertThat(due(1, "JPY", "0.0449999", 0)).isEqualTo(4);
        assertThat(due(1, "JPY", "0.0449", 100))
                .as("rounded once, after the margin")
                .isEqualTo(5);
    }

    @Example
    void aPriceThatComesToNothingOrTooMuchIsRefused() {
        assertThatThrownBy(() -> due(1, "IDR", "0.00044", 0)).hasMessageContaining("0.01");
        assertThatThrownBy(() -> due(10_000_000_000L, "JPY", "1000", 2000)).hasMessageContaining("100,000,000");
    }

    @Provide
    Arbitrary<Currency> currencies() {
        return Arbitraries.of("JPY", "USD", "KWD", "CLF").map(Currency::getInstance);
    }

    @Property(tries = 2000, seed = "1")
    void thePayerIsChargedTheNearestFenAndTheMarginIsNeverNegative(
            @ForAll("currencies") Currency currency,
            @ForAll @LongRange(min = 10_000, max = 1_000_000) long minor,
            @ForAll @LongRange(min = 1_000_000, max = 5_000_000_000L) long rateIn1e8,
            @ForAll @IntRange(max = 2000) int marginBp) {
        var price = new Money(minor, currency);
        RateLock lock = lock(BigDecimal.valueOf(rateIn1e8, 8), marginBp);
        BigInteger unit = BigInteger.TEN.pow(currency.getDefaultFractionDigits() + 8 + 4 - 2);
        BigInteger exact = BigInteger.valueOf(minor * rateIn1e8).multiply(BigInteger.valueOf(10_000 + marginBp));

        long due = lock.due(price).minor();

        assertThat(due).isEqualTo(exact.add(unit.shiftRight(1)).divide(unit).longValueExact());
        assertThat(lock.marginFen(price))
                .isNotNegative()
                .isEqualTo(due - lock(lock.rate(), 0).due(price).minor());
    }

    @Property(tries = 1000, seed = "2")
    void sharesAreWithinOneUnitOfExactAndAddUpToTheWhole(
            @ForAll @LongRange(max = 10_000_000_000L) long total,
            @ForAll @Size(min = 1, max = 50) List<@LongRange(min = 1, max = 200_000_000) Long> parts) {
        long whole = parts.stream().mapToLong(Long::longValue).sum();
        long before = 0;
        long given = 0;
        for (long part : parts) {
            long share = Posting.share(total, whole, before, part);
            BigInteger error = BigInteger.valueOf(share)
                    .multiply(BigInteger.valueOf(whole))
                    .subtract(BigInteger.valueOf(total).multiply(BigInteger.valueOf(part)));
            assertThat(error.abs()).isLessThan(BigInteger.valueOf(whole));
            before += part;
            given += share;
        }
        assertThat(given).isEqualTo(total);
    }
}
