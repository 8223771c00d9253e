package dev.payonce.gateway.providers.connector;

import java.io.IOException;
import java.util.Optional;

/** A connector that has credentials. */
public interface CredentialChecker {
    /** Tries them with a query that can change nothing. Empty if they work, or else what is wrong. */
    Optional<String> check() throws IOException;
}
