package dev.payonce.gateway.providers.wechat;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.wechat.pay.java.core.cipher.AeadAesCipher;
import com.wechat.pay.java.core.exception.DecryptionException;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.connector.ConnectorConfig;
import dev.payonce.gateway.providers.connector.Pem;
import dev.payonce.gateway.providers.connector.Rsa;
import dev.payonce.gateway.providers.connector.TransferScene;
import java.math.BigInteger;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** An account's ids and keys, checked and parsed once. An error names the field and never quotes it. */
final class Credentials {
    static final Set<String> NAMES = Set.of(
            "mch_id",
            "app_id",
            "serial_no",
            "certificate",
            "private_key",
            "api_v3_key",
            "public_key_id",
            "public_key",
            "app_secret",
            "mini_app_id",
            "mini_app_secret",
            "mobile_app_id",
            TransferScene.CREDENTIAL);

    /** An official account, mini program or mobile app that is bound to the merchant. */
    static final class App {
        final String id;
        final @Nullable String secret;

        private App(String id, @Nullable String secret) {
            this.id = id;
            this.secret = secret;
        }
    }

    final String mchId;
    final String serialNo;
    final Map<String, X509Certificate> certificates;
    final Rsa.Signer signer;
    final App mainApp;
    final TransferScene scene;

    /** Null, as is the key, in certificate mode. */
    final @Nullable String publicKeyId;

    final Rsa.@Nullable Verifier publicKey;

    private final App miniProgram;
    private final App mobileApp;
    private final AeadAesCipher cipher;

    Credentials(ConnectorConfig account) {
        account.allowOnly(NAMES);
        mchId = shaped(account, "mch_id", "[0-9]{1,32}", "digits");
        mainApp = app(account, "app_id", "app_secret");
        scene = TransferScene.of(account, "1009,采购商品名称");
        serialNo = shaped(account, "serial_no", "[0-9A-Fa-f]{1,64}", "the API certificate's serial in hexadecimal");
        certificates = has(account, "certificate") ? Map.of("certificate", certificate(account, serialNo)) : Map.of();
        signer = new Rsa.Signer(Pem.privateKey("private_key", account.credential("private_key")));
        cipher = new AeadAesCipher(
                shaped(account, "api_v3_key", "[!-~]{32}", "32 characters").getBytes(UTF_8));
        if (has(account, "public_key_id") || has(account, "public_key")) {
            publicKeyId = shaped(account, "public_key_id", "PUB_KEY_ID_\\w{1,64}", "an id that begins PUB_KEY_ID_");
            publicKey = new Rsa.Verifier(Pem.publicKey("public_key", account.credential("public_key")));
        } else {
            publicKeyId = null;
            publicKey = null;
        }
        miniProgram = has(account, "mini_app_id") || has(account, "mini_app_secret")
                ? app(account, "mini_app_id", "mini_app_secret")
                : mainApp;
        mobileApp = has(account, "mobile_app_id") ? new App(appId(account, "mobile_app_id"), null) : mainApp;
    }

    /** Requests need only its serial. It is kept for the date on which it expires. */
    private static X509Certificate certificate(ConnectorConfig account, String serialNo) {
        X509Certificate certificate = Pem.certificates("certificate", account.credential("certificate"))
                .getFirst();
        if (!certificate.getSerialNumber().equals(new BigInteger(serialNo, 16))) {
            throw Refusal.invalid("certificate", "is not the one that serial_no names");
        }
        return certificate;
    }

    App app(Flow flow) {
        return switch (flow) {
            case QR, IN_WALLET, MOBILE_WEB, DESKTOP_WEB -> mainApp;
            case MINI_PROGRAM -> miniProgram;
            case APP -> mobileApp;
        };
    }

    /** The text inside a callback's resource or a listed certificate. Empty unless the APIv3 key sealed it. */
    Optional<String> decrypt(JsonNode sealed) {
        try {
            return Optional.of(cipher.decrypt(
                    sealed.path("associated_data").stringValue("").getBytes(UTF_8),
                    sealed.path("nonce").stringValue("").getBytes(UTF_8),
                    Base64.getDecoder().decode(sealed.path("ciphertext").stringValue(""))));
        } catch (DecryptionException | IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    private static App app(ConnectorConfig account, String id, String secret) {
        return new App(appId(account, id), has(account, secret) ? account.credential(secret) : null);
    }

    private static String appId(ConnectorConfig account, String name) {
        return shaped(account, name, "\\w{1,32}", "an AppID, such as wx8888888888888888");
    }

    private static boolean has(ConnectorConfig account, String name) {
        return account.credentials().containsKey(name);
    }

    private static String shaped(ConnectorConfig account, String name, String pattern, String shape) {
        String value = account.credential(name);
        if (!value.matches(pattern)) {
            throw Refusal.invalid(name, "must be " + shape);
        }
        return value;
    }
}
