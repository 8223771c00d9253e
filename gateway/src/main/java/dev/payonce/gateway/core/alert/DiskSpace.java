package dev.payonce.gateway.core.alert;

import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Instant;
import java.util.Optional;

/** When a disk is full enough to tell someone: under a tenth of it is free, and also under 10 GB. */
final class DiskSpace {
    private static final long PLENTY_BYTES = 10_000_000_000L;

    private DiskSpace() {}

    static Optional<Alert> alert(String name, long freeBytes, long totalBytes, Instant now) {
        if (freeBytes >= Math.min(totalBytes / 10, PLENTY_BYTES)) {
            return Optional.empty();
        }
        String detail = "%d MB of %d MB are free.".formatted(freeBytes / 1_000_000, totalBytes / 1_000_000);
        return Optional.of(new Alert(MerchantId.INSTALLATION, Alert.Kind.DISK_FILLING, name, detail, now));
    }
}
