package dev.payonce.gateway.outbound;

import java.util.Map;

/** A whole HTTP answer. Header names are in lower case. */
@SuppressWarnings("ArrayRecordComponent")
public record Reply(int status, Map<String, String> headers, byte[] body) {
    public boolean successful() {
        return status / 100 == 2;
    }
}
