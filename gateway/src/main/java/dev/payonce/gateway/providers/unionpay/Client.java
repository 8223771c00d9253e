package dev.payonce.gateway.providers.unionpay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.connector.ConnectorConfig;
import dev.payonce.gateway.providers.connector.Form;
import dev.payonce.gateway.providers.connector.Rsa;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.UnrecoverableKeyException;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAKey;
import java.util.Base64;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;

/** Signs what goes to UnionPay's gateway, and verifies what comes from it. */
final class Client {
    final Map<String, X509Certificate> certificates;
    private final ConnectorConfig account;
    private final String merId;
    private final URI transactions;
    private final URI queries;
    private final String certId;
    private final Rsa.Signer signer;
    private final Signers signers;

    Client(ConnectorConfig account) {
        this.account = account;
        merId = account.credential("mer_id");
        transactions = account.url().resolve("/gateway/api/backTransReq.do");
        queries = account.url().resolve("/gateway/api/queryTrans.do");
        KeyStore.PrivateKeyEntry key = signingKey(
                account.credential("pkcs12"),
                account.credential("pkcs12_password").toCharArray());
        certId = ((X509Certificate) key.getCertificate()).getSerialNumber().toString();
        signer = new Rsa.Signer(key.getPrivateKey());
        signers = new Signers(account);
        certificates = Map.of(
                "pkcs12",
                (X509Certificate) key.getCertificate(),
                "intermediate_certificate",
                signers.lastIntermediate());
    }

    Answer transact(String txnType, String txnSubType, Form request) throws IOException {
        return post(
                transactions,
                request.with("txnType", txnType).with("txnSubType", txnSubType).unlessSet("channelType", "08"));
    }

    Answer query(Form request) throws IOException {
        return post(queries, request.with("txnType", "00").with("txnSubType", "00"));
    }

    /** The callback, if UnionPay signed it. */
    Optional<Answer> verifyCallback(byte[] body) {
        return Form.decode(body).map(this::verify).filter(Answer::verified);
    }

    /** Completes the request, and gives the body that carries it. */
    byte[] signed(Form request) {
        request.with("version", Signers.VERSION)
                .with("encoding", "UTF-8")
                .with("signMethod", Signers.SIGN_METHOD)
                .with("certId", certId)
                .unlessSet("bizType", "000000")
                .with("accessType", "0")
                .with("merId", merId);
        request.with("signature", signer.sign(Signers.digest(request)));
        return request.encoded().getBytes(UTF_8);
    }

    private Answer post(URI url, Form request) throws IOException {
        Reply reply = account.wire().call("POST", url, Form.HEADERS, signed(request));
        return parse(reply.body())
                .filter(_ -> reply.status() == 200)
                .map(this::verify)
                .orElseGet(() -> new Answer(new Form(), "unreadable answer with HTTP status " + reply.status()));
    }

    private Answer verify(Form message) {
        return verify(message, Signers.digest(message));
    }

    Answer verify(Form message, byte[] digest) {
        return new Answer(message, signers.distrust(message, digest));
    }

    /** An answer is not URL-encoded: an {@code &} separates fields, except inside braces or brackets. */
    static Optional<Form> parse(byte[] answer) {
        if (answer.length > Form.MAX_BYTES) {
            return Optional.empty();
        }
        String body = new String(answer, UTF_8).strip();
        var form = new Form();
        for (int start = 0; start < body.length(); ) {
            int end = endOfField(body, start);
            int equals = body.indexOf('=', start, end);
            if (equals < 0 || !form.receive(body.substring(start, equals), body.substring(equals + 1, end))) {
                return Optional.empty();
            }
            start = end + 1;
        }
        return Optional.of(form);
    }

    private static int endOfField(String body, int start) {
        int depth = 0;
        for (int i = start; i < body.length(); i++) {
            char c = body.charAt(i);
            if (c == '{' || c == '[') {
                depth++;
            } else if ((c == '}' || c == ']') && depth > 0) {
                depth--;
            } else if (c == '&' && depth == 0) {
                return i;
            }
        }
        return body.length();
    }

    private static KeyStore.PrivateKeyEntry signingKey(String base64, char[] password) {
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(new ByteArrayInputStream(Base64.getMimeDecoder().decode(base64)), password);
            for (String alias : Collections.list(store.aliases())) {
                if (store.isKeyEntry(alias)
                        && store.getEntry(alias, new KeyStore.PasswordProtection(password))
                                instanceof KeyStore.PrivateKeyEntry entry
                        && entry.getPrivateKey() instanceof RSAKey) {
                    return entry;
                }
            }
            throw Refusal.invalid("pkcs12", "holds no RSA private key");
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw e.getCause() instanceof UnrecoverableKeyException
                    ? Refusal.invalid("pkcs12_password", "does not open pkcs12")
                    : Refusal.invalid("pkcs12", "is not a PKCS#12 (.pfx) file in Base64");
        }
    }
}
