package dev.payonce.gateway.storedvalue.offline;

import dev.payonce.gateway.infra.schema.SchemaName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The public half of the key that certifies a merchant's devices.
 *
 * @param issuerKey The key that verifies certificates: a SubjectPublicKeyInfo on P-256, in Base64.
 * @param rotatedAt When it replaced the key before it. Null for the merchant's first key.
 */
@SchemaName("OfflineKey")
public record CertifyingKey(String issuerKey, @Nullable Instant rotatedAt) {}
