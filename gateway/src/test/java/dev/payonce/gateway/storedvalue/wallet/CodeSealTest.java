package dev.payonce.gateway.storedvalue.wallet;

import static dev.payonce.gateway.support.TestProviders.WALLET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.provider.PayCode;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class CodeSealTest {
    private static final CodeSeal SEAL = new CodeSeal("a key".getBytes(UTF_8));
    private static final MerchantId SHOP = new MerchantId(7);
    private static final Instant NOON = Instant.parse("2027-03-01T12:00:00Z");

    @Property(seed = "1", tries = 300)
    void aCodeOpensOnlyAtItsMerchantUnderItsKeyAndNeverComesBackToLife(
            @ForAll @LongRange(max = CodeSeal.SERIALS - 1) long serial,
            @ForAll @LongRange(max = 1_000_000_000) long second,
            @ForAll @LongRange(min = -CodeSeal.SKEW_SECONDS, max = CodeSeal.SECONDS - CodeSeal.SKEW_SECONDS - 1)
                    long age,
            @ForAll CodeSeal.Source source,
            @ForAll long count) {
        Instant issued = NOON.plusSeconds(second);
        Instant now = issued.plusSeconds(age);
        String code = SEAL.seal(SHOP, source, serial, issued, count);

        assertThat(PayCode.parse(code).map(PayCode::provider)).contains(WALLET);
        assertThat(SEAL.open(SHOP, code, now)).contains(new CodeSeal.Content(source, serial, issued));
        assertThat(SEAL.open(new MerchantId(8), code, now)).isEmpty();
        assertThat(new CodeSeal("another".getBytes(UTF_8)).open(SHOP, code, now))
                .isEmpty();
        assertThat(SEAL.open(SHOP, code, now.plusSeconds(CodeSeal.SECONDS))).isEmpty();
    }

    @Property(seed = "2", tries = 300)
    void anyChangedDigitSpoilsIt(
            @ForAll long count,
            @ForAll @IntRange(min = 2, max = 29) int place,
            @ForAll @IntRange(min = 1, max = 9) int by) {
        char[] digits = SEAL.seal(SHOP, CodeSeal.Source.LINK, 42, NOON, count).toCharArray();
        digits[place] = Character.forDigit((digits[place] - '0' + by) % 10, 10);

        assertThat(SEAL.open(SHOP, new String(digits), NOON)).isEmpty();
    }

    @Test
    void oneAccountsCodesOfOneSecondShareOnlyThatSecondAndSortTogetherWhenUsed() {
        Vault vault = Vault.of(new byte[Vault.KEY_BYTES]);
        List<PayCode> codes = IntStream.range(0, 1000)
                .mapToObj(count ->
                        new PayCode(WALLET, SEAL.seal(SHOP, CodeSeal.Source.ACCOUNT, 42, NOON.plusSeconds(7), count)))
                .toList();

        assertThat(codes).extracting(code -> code.digits().substring(6, 15)).doesNotHaveDuplicates();
        assertThat(codes)
                .map(code -> code.fingerprint(vault))
                .doesNotHaveDuplicates()
                .allMatch(hash -> hash.matches("2407[0-9a-f]{28}"));
    }
}
