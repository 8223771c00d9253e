package dev.payonce.gateway.storedvalue.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.infra.value.Refusal;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import org.junit.jupiter.api.Test;

class SigningKeyTest {
    private static final byte[] CONTENT = {1, 2, 3};

    private final SigningKey key = SigningKey.generate();

    @Test
    void aStoredKeySignsTheSameOnANodeWithOnlyTheJdk() throws GeneralSecurityException {
        Signature jdk = Signature.getInstance("Ed25519", "SunEC");
        jdk.initSign(KeyFactory.getInstance("Ed25519", "SunEC")
                .generatePrivate(new PKCS8EncodedKeySpec(key.secret().getEncoded())));
        jdk.update(CONTENT);

        assertThat(Base64.getEncoder().encodeToString(jdk.sign())).isEqualTo(key.sign(CONTENT));
    }

    @Test
    void aPointThatIsNotOnTheCurveIsNoPublicKey() {
        SigningKey.requirePublicKey(key.publicKey());
        byte[] encoded = Base64.getDecoder().decode(key.publicKey());
        int point = encoded.length - 32;
        Arrays.fill(encoded, point, encoded.length, (byte) 0);
        encoded[point] = 2;

        assertThatThrownBy(() -> SigningKey.requirePublicKey(Base64.getEncoder().encodeToString(encoded)))
                .isInstanceOf(Refusal.class);
    }
}
