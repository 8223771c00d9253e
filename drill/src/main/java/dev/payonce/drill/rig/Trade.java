package dev.payonce.drill.rig;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A line of the providers' own books. Amounts are in fen.
 *
 * @param busyMicros how long the provider took over its answers about the trade
 */
public record Trade(
        String number,
        @Nullable String payCode,
        @Nullable String qrCode,
        long charged,
        long returned,
        long busyMicros) {
    private record Books(List<Trade> data) {}

    /** The code that was scanned, whoever showed it. */
    public String code() {
        return requireNonNullElse(payCode, requireNonNullElse(qrCode, number));
    }

    public static Trade paidWith(Connection sandbox, String payCode) throws IOException {
        return sandbox.get("/sandbox/trades?pay_code=" + payCode, Books.class).body().data().stream()
                .findFirst()
                .orElseThrow(() -> new IOException("the provider has no trade for an order that was paid"));
    }

    public static List<Trade> all(URI sandbox) throws IOException {
        try (var connection = new Connection(sandbox, null)) {
            return connection.get("/sandbox/trades", Books.class).body().data();
        }
    }
}
