package dev.payonce.gateway.clearing.settlement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.support.Stage;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;

/** The database's functions, against decimal arithmetic. */
class FeeArithmeticTest {
    static final long MAX_FEN = 10_000_000_000L;

    @Example
    void theFeeIsRoundedHalfUp() {
        assertThat(evaluate("fee_at(1850, 60)")).isEqualTo(11);
        assertThat(evaluate("fee_at(250, 60)")).isEqualTo(2);
        assertThat(evaluate("fee_at(249, 60)")).isEqualTo(1);
        assertThat(evaluate("fee_at(83, 60)")).isZero();
    }

    @Property(tries = 200, seed = "1")
    void theFeeIsExactForAnyAmountAndRate(
            @ForAll @LongRange(min = 1, max = MAX_FEN) long gross, @ForAll @IntRange(max = 10_000) int rateBp) {
        BigDecimal exact = BigDecimal.valueOf(gross).multiply(BigDecimal.valueOf(rateBp, 4));
        assertThat(evaluate("fee_at(?, ?)", gross, rateBp))
                .isEqualTo(exact.setScale(0, RoundingMode.HALF_UP).longValueExact());
    }

    @Property(tries = 100, seed = "2")
    void eachPartReturnsItsShareAndAllOfThemTheWholeFee(
            @ForAll @Size(min = 1, max = 8) List<@LongRange(min = 1, max = MAX_FEN / 8) Long> parts,
            @ForAll @IntRange(max = 10_000) int rateBp) {
        long gross = parts.stream().mapToLong(Long::longValue).sum();
        long fee = evaluate("fee_at(?, ?)", gross, rateBp);
        long refunded = 0;
        long returned = 0;
        for (long part : parts) {
            long share = evaluate("fee_returned(?, ?, ?, ?)", fee, gross, refunded, part);
            long floor = BigInteger.valueOf(fee)
                    .multiply(BigInteger.valueOf(part))
                    .divide(BigInteger.valueOf(gross))
                    .longValueExact();
            assertThat(share).isBetween(floor, Math.min(floor + 1, part));
            refunded += part;
            returned += share;
        }
        assertThat(returned).isEqualTo(fee);
    }

    private static long evaluate(String expression, Object... arguments) {
        return Stage.FIRST
                .areas()
                .infra
                .database
                .with(handle -> handle.select("SELECT " + expression, arguments)
                        .mapTo(Long.class)
                        .one());
    }
}
