package dev.payonce.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.CertPathValidator;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A UnionPay client on the JDK alone, since UnionPay publishes no SDK to Maven Central. */
final class UnionpayMerchant extends Merchant {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyyMMddHHmmss").withZone(ZoneOffset.ofHours(8));

    final String txnTime = time(Duration.ZERO);
    private final KeyStore.PrivateKeyEntry key;

    UnionpayMerchant(Control control, String name, String notifyUrl) {
        super(control, "unionpay", name, "certificate", notifyUrl);
        try {
            char[] password = credential("pkcs12_password").toCharArray();
            var store = KeyStore.getInstance("PKCS12");
            store.load(new ByteArrayInputStream(Base64.getDecoder().decode(credential("pkcs12"))), password);
            key = (KeyStore.PrivateKeyEntry)
                    store.getEntry(store.aliases().nextElement(), new KeyStore.PasswordProtection(password));
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    static String time(Duration fromNow) {
        return TIME.format(Instant.now().plus(fromNow));
    }

    /** A signed request; later fields replace earlier ones. */
    Map<String, String> request(String type, String subType, String number, String... more) {
        Map<String, String> fields = new TreeMap<>(Map.of(
                "version",
                "5.1.0",
                "encoding",
                "UTF-8",
                "signMethod",
                "01",
                "bizType",
                "000000",
                "accessType",
                "0",
                "channelType",
                "08",
                "currencyCode",
                "156",
                "termId",
                "00000001"));
        fields.putAll(Map.of(
                "txnType",
                type,
                "txnSubType",
                subType,
                "merId",
                payee,
                "orderId",
                number,
                "txnTime",
                txnTime,
                "backUrl",
                notifyUrl));
        fields.put(
                "certId",
                ((X509Certificate) key.getCertificate()).getSerialNumber().toString());
        for (int i = 0; i < more.length; i += 2) {
            fields.put(more[i], more[i + 1]);
        }
        try {
            var rsa = Signature.getInstance("SHA256withRSA");
            rsa.initSign(key.getPrivateKey());
            rsa.update(digest(fields));
            fields.put("signature", Base64.getEncoder().encodeToString(rsa.sign()));
            return fields;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    Map<String, String> send(Map<String, String> request) {
        String form = request.entrySet().stream()
                .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .collect(joining("&"));
        String path = switch (request.getOrDefault("txnType", "")) {
            case "00" -> "/gateway/api/queryTrans.do";
            case "76" -> "/";
            default -> "/gateway/api/backTransReq.do";
        };
        String answer = control.send("POST", path, form, "Content-Type", "application/x-www-form-urlencoded")
                .body();
        return verified(Stream.of(answer.split("&"))
                .map(field -> field.split("=", 2))
                .collect(Collectors.toMap(field -> field[0], field -> field[1])));
    }

    Map<String, String> call(String type, String subType, String number, String... more) {
        return send(request(type, subType, number, more));
    }

    @Override
    String pay(String number, long amountFen, String payCode) {
        return call("01", "06", number, "txnAmt", Long.toString(amountFen), "qrNo", payCode)
                .get("respCode");
    }

    @Override
    String order(String number, long amountFen) {
        var answer = call("01", "07", number, "txnAmt", Long.toString(amountFen), "reqReserved", number);
        return answer.getOrDefault("qrCode", answer.get("respCode"));
    }

    @Override
    String query(String number) {
        var answer = call("00", "00", number);
        return answer.get("respCode") + (answer.containsKey("origRespCode") ? "/" + answer.get("origRespCode") : "");
    }

    @Override
    String reverse(String number) {
        return call("99", "01", number).get("respCode");
    }

    @Override
    String refund(String number, long totalFen, String refundNumber, long amountFen) {
        return call(
                        "04",
                        "00",
                        refundNumber,
                        "txnAmt",
                        Long.toString(amountFen),
                        "origOrderId",
                        number,
                        "origTxnTime",
                        txnTime)
                .get("respCode");
    }

    @Override
    String queryRefund(String number, String refundNumber) {
        return query(refundNumber);
    }

    @Override
    String payOut(String number, long amountFen) {
        String holder = Base64.getEncoder().encodeToString(("{customerNm=" + RECIPIENT_NAME + "}").getBytes(UTF_8));
        return call(
                        "12",
                        "00",
                        number,
                        "bizType",
                        "000401",
                        "channelType",
                        "07",
                        "accType",
                        "01",
                        "accNo",
                        RECIPIENT,
                        "customerInfo",
                        holder,
                        "txnAmt",
                        Long.toString(amountFen))
                .get("respCode");
    }

    @Override
    String queryPayout(String number) {
        return query(number);
    }

    @Override
    Notice read(Shop.Callback callback) {
        Map<String, String> form = verified(Control.form(callback.body()));
        return new Notice(
                form.get("orderId"), form.get("merId"), Long.parseLong(form.get("txnAmt")), form.get("reqReserved"));
    }

    /** Checks the signer's chain and owner, then the signature. */
    Map<String, String> verified(Map<String, String> fields) {
        Map<String, String> signed = new TreeMap<>(fields);
        String signature = requireNonNull(signed.remove("signature"), "unsigned");
        X509Certificate signer = Pem.certificate(fields.get("signPubKeyCert"));
        try {
            var trust =
                    new PKIXParameters(Set.of(new TrustAnchor(Pem.certificate(credential("root_certificate")), null)));
            trust.setRevocationEnabled(false);
            var chain = List.of(signer, Pem.certificate(credential("intermediate_certificate")));
            CertPathValidator.getInstance("PKIX")
                    .validate(CertificateFactory.getInstance("X.509").generateCertPath(chain), trust);
            assertThat(signer.getSubjectX500Principal().getName().split("@", -1)[2])
                    .isEqualTo("00040000:SIGN");
            var rsa = Signature.getInstance("SHA256withRSA");
            rsa.initVerify(signer);
            rsa.update(digest(signed));
            if (!rsa.verify(Base64.getDecoder().decode(signature))) {
                throw new SignatureException("the signature is wrong");
            }
            return fields;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static byte[] digest(Map<String, String> sorted) throws NoSuchAlgorithmException {
        String text = sorted.entrySet().stream().map(Object::toString).collect(joining("&"));
        return HexFormat.of()
                .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)))
                .getBytes(UTF_8);
    }
}
