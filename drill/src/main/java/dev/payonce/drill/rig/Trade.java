package dev.payonce.drill.rig;

import java.io.IOException;
import java.net.URI;
import java.util.List;

/** A line of the providers' own books. Amounts are in fen. */
public record Trade(String number, String payCode, long charged, long returned, Calls calls) {
    /** The signed calls that named the trade. */
    public record Calls(int pay, int query, int close, int reverse, int refund, int refundQuery) {
        public int forPayment() {
            return pay + query + close + reverse;
        }

        public int forRefunds() {
            return refund + refundQuery;
        }
    }

    private record Books(List<Trade> data) {}

    public static List<Trade> all(URI sandbox) throws IOException {
        try (var connection = new Connection(sandbox, null)) {
            return connection.get("/sandbox/trades", Books.class).body().data();
        }
    }
}
