package dev.payonce.gateway.storedvalue.offline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.provider.PayCode;
import dev.payonce.gateway.fuzz.Target;
import java.security.KeyPair;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/** A scan passes as a device's only if everything that the device signed is unchanged. */
public final class SignedCodeTarget implements Target {
    private static final KeyPair KEYS = P256.generate();
    private static final String KEY =
            P256.keyDigits(KEYS.getPublic().getEncoded()).orElseThrow();
    private static final Certificate CERTIFICATE =
            new Certificate("89" + "1".repeat(54) + KEY + "2".repeat(P256.DIGITS));
    private static final Device DEVICE = new Device(null, null, CERTIFICATE, null, null, 0, 0, null);
    private static final String SIGNED = CERTIFICATE.digits() + "1803859200" + "123456";
    private static final String GENUINE = SIGNED + P256.sign(KEYS.getPrivate().getEncoded(), SIGNED);

    @Override
    public List<byte[]> seeds() {
        return List.of(new byte[3]);
    }

    /** The input's first two bytes say where digits are overwritten. Each byte after the third is one of them. */
    @Override
    public boolean take(byte[] input) {
        if (input.length < 3) {
            return false;
        }
        byte[] edit = input.clone();
        edit[2] = (byte) (edit.length - 3);
        IntStream.range(3, edit.length).forEach(i -> edit[i] = (byte) ('0' + Math.floorMod(edit[i], 10)));
        return PayCode.parse(Target.spliced(GENUINE, edit))
                .filter(PayCode::isSigned)
                .filter(scan -> {
                    var code = new SignedCode(scan);
                    assertThat(code.signedAt()).isAfterOrEqualTo(Instant.EPOCH);
                    boolean believed = code.isFrom(DEVICE);
                    assertThat(!believed || scan.identity().equals(SIGNED)).isTrue();
                    return believed;
                })
                .isPresent();
    }
}
