package dev.payonce.gateway.reconciliation;

import dev.payonce.gateway.value.MerchantId;
import java.nio.file.Path;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * A file to be reconciled, and what is claimed about it. Whatever is null must be told by the file itself.
 *
 * @param source {@code provider}, or who uploaded it
 */
public record Arrival(
        MerchantId merchant,
        Path file,
        String fileName,
        String source,
        @Nullable String account,
        @Nullable LocalDate date) {}
