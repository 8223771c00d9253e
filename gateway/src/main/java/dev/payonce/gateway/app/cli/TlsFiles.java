package dev.payonce.gateway.app.cli;

import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.connector.Pem;
import io.helidon.common.configurable.Resource;
import io.helidon.common.pki.Keys;
import io.helidon.common.pki.PkiException;
import io.helidon.common.tls.Tls;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.List;

/** The server's certificate chain and its private key, as PEM files. */
record TlsFiles(Path certificate, Path key) {
    /** Refuses a pair that no client could shake hands with. */
    Tls load() throws IOException {
        List<X509Certificate> chain = chain();
        PrivateKey privateKey = privateKey();
        if (!belongTogether(privateKey, chain.getFirst())) {
            throw Refusal.invalid("tls_key " + key, "is not the key of the first certificate in " + certificate);
        }
        return Tls.builder().privateKey(privateKey).privateKeyCertChain(chain).build();
    }

    List<X509Certificate> chain() throws IOException {
        return Pem.certificates("tls_certificate " + certificate, SmallFile.text(certificate));
    }

    private PrivateKey privateKey() throws IOException {
        Resource text = Resource.create("tls_key", SmallFile.text(key));
        try {
            return Keys.builder().pem(pem -> pem.key(text)).build().privateKey().orElseThrow();
        } catch (PkiException | IllegalArgumentException _) {
            throw Refusal.invalid(
                    "tls_key " + key,
                    "is not an RSA or EC key in PKCS#8 (BEGIN PRIVATE KEY). openssl pkey converts other forms.");
        }
    }

    private static boolean belongTogether(PrivateKey key, X509Certificate certificate) {
        try {
            var signature =
                    Signature.getInstance(key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
            signature.initSign(key);
            byte[] signed = signature.sign();
            signature.initVerify(certificate.getPublicKey());
            return signature.verify(signed);
        } catch (GeneralSecurityException _) {
            return false;
        }
    }
}
