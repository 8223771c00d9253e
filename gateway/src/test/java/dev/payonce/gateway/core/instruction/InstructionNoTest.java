package dev.payonce.gateway.core.instruction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

class InstructionNoTest {
    @Property(seed = "1", tries = 50)
    void aChargeHasSevenReturnsWhoseNumbersFollowFromItsOwn(@ForAll @LongRange(min = 1, max = 2_000_000_000) long id) {
        var merchant = new MerchantId(id);
        InstructionNo charge = InstructionNo.forCharge(merchant, Instant.parse("2027-01-01T04:00:00Z"));

        List<InstructionNo> returns = Stream.iterate(
                        charge.nextReturn(), Optional::isPresent, last -> last.flatMap(InstructionNo::nextReturn))
                .flatMap(Optional::stream)
                .toList();

        assertThat(returns).extracting(InstructionNo::returnTry).containsExactly(1, 2, 3, 4, 5, 6, 7);
        assertThat(returns).allSatisfy(number -> {
            assertThat(InstructionNo.parse(number.value())).contains(number);
            assertThat(number.merchant()).isEqualTo(merchant);
            // The audit and the missing-from-bill check know a return by these letters.
            assertThat(number.value()).matches("[B-H]" + charge.value().substring(1));
        });
    }
}
