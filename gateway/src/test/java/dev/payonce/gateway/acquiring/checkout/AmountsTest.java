package dev.payonce.gateway.acquiring.checkout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.infra.value.Money;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AmountsTest {
    @Property(seed = "1")
    void everyAmountIsReadExactly(@ForAll @LongRange(min = 1, max = 5_000_000) long fen) {
        assertThat(Amounts.parse(fen / 100 + "." + fen / 10 % 10 + fen % 10)).hasValue(Money.fen(fen));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"19.9|1990", ".5|50", "7.|700", "007|700", "' 3 '|300", "1,50|150", "１２。５|1250"})
    void keypadsDiffer(String typed, long fen) {
        assertThat(Amounts.parse(typed)).hasValue(Money.fen(fen));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                ".",
                "0",
                "0.00",
                "-1",
                "+1",
                "1e3",
                "1.005",
                "1,500",
                "1 0",
                "5²",
                "50000.01",
                "99999999999999999999"
            })
    void anythingElseIsRefused(String typed) {
        assertThat(Amounts.parse(typed)).isEmpty();
    }
}
