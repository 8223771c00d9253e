package dev.payonce.gateway.storedvalue.wallet;

import static dev.payonce.gateway.support.TestProviders.WALLET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.provider.PayCode;
import dev.payonce.gateway.fuzz.Target;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Any scan is one provider's code or nobody's, never prints, and opens an account only if it is the one that was issued. */
public final class PayCodeTarget implements Target {
    private static final MerchantId MERCHANT = new MerchantId(1);
    private static final Instant NOW = Instant.parse("2027-03-01T00:00:00Z");
    private static final CodeSeal SEAL = new CodeSeal(new byte[32]);
    private static final String ISSUED = SEAL.seal(MERCHANT, CodeSeal.Source.ACCOUNT, 7, NOW, 1);

    @Override
    public List<byte[]> seeds() {
        return Target.texts(ISSUED, "134567890123456789", "281234567890123456", "6212345678901234567");
    }

    @Override
    public boolean take(byte[] input) {
        String scan = new String(input, UTF_8);
        Optional<PayCode> read = PayCode.parse(scan);
        read.ifPresent(code -> {
            assertThat(scan).containsOnlyDigits();
            assertThat(code.toString()).doesNotContain(scan);
            if (code.provider().equals(WALLET) && scan.length() == ISSUED.length()) {
                assertThat(SEAL.open(MERCHANT, scan, NOW).isPresent()).isEqualTo(scan.equals(ISSUED));
            }
        });
        return read.isPresent();
    }
}
