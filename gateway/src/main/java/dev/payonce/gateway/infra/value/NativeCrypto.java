package dev.payonce.gateway.infra.value;

import java.security.Provider;
import java.security.Security;
import java.util.Optional;
import org.conscrypt.Conscrypt;

/** BoringSSL, which signs with RSA in three quarters of the JDK's time, and verifies ECDSA or Ed25519 in a tenth. */
public final class NativeCrypto {
    private static final Optional<Provider> BORING_SSL =
            Conscrypt.isAvailable() ? Optional.of(Conscrypt.newProvider()) : Optional.empty();

    private NativeCrypto() {}

    /** Where its library does not load, the JDK's provider of this name. The JVM's list of providers is left alone. */
    public static Provider or(String jdkProvider) {
        return BORING_SSL.orElseGet(() -> Security.getProvider(jdkProvider));
    }
}
