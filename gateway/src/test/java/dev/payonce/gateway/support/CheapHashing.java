package dev.payonce.gateway.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.List;
import java.util.Properties;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.jdbi.v3.core.Jdbi;
import org.postgresql.Driver;

/**
 * One round of hashing for the stage's own passwords, in place of thousands. Tests open thousands of connections and
 * key stores, and those rounds would be a quarter of their CPU. The protocols are the same.
 */
final class CheapHashing {
    private CheapHashing() {}

    /** For the PKCS#12 files that the sandbox writes. */
    static void forKeyStores() {
        for (String count : List.of("keyPbeIterationCount", "certPbeIterationCount", "macIterationCount")) {
            System.setProperty("keystore.pkcs12." + count, "1");
        }
    }

    /** Stores the URL's password again, as a SCRAM verifier (RFC 5802). PostgreSQL 15 has no setting for its rounds. */
    static void forPassword(String jdbcUrl) {
        String password = Driver.parseURL(jdbcUrl, new Properties()).getProperty("password");
        byte[] salted = hmac(password.getBytes(UTF_8), "salt\0\0\0\1");
        Base64.Encoder base64 = Base64.getEncoder();
        String verifier = "SCRAM-SHA-256$1:%s$%s:%s"
                .formatted(
                        base64.encodeToString("salt".getBytes(UTF_8)),
                        base64.encodeToString(DigestUtils.sha256(hmac(salted, "Client Key"))),
                        base64.encodeToString(hmac(salted, "Server Key")));
        Jdbi.create(jdbcUrl).useHandle(handle -> handle.execute("ALTER ROLE CURRENT_USER PASSWORD '" + verifier + "'"));
    }

    private static byte[] hmac(byte[] key, String text) {
        return new HmacUtils(HmacAlgorithms.HMAC_SHA_256, key).hmac(text);
    }
}
