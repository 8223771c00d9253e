package dev.payonce.gateway.storedvalue.offline;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The public half of the key that certifies a merchant's devices.
 *
 * @param issuerKey a SubjectPublicKeyInfo, in Base64
 * @param rotatedAt null for the merchant's first key
 */
public record CertifyingKey(String issuerKey, @Nullable Instant rotatedAt) {}
