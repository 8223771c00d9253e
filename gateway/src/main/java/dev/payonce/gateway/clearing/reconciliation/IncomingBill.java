package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.infra.value.MerchantId;
import java.nio.file.Path;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * A file to be reconciled, and what is claimed about it. Whatever is null must be told by the file itself.
 *
 * @param source {@code provider}, or who uploaded it
 */
public record IncomingBill(
        MerchantId merchant,
        Path file,
        String fileName,
        String source,
        @Nullable String account,
        @Nullable LocalDate date) {}
