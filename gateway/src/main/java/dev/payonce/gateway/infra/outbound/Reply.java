package dev.payonce.gateway.infra.outbound;

import java.util.Map;
import java.util.stream.Collectors;

/** A whole HTTP answer. Header names are in lower case. */
@SuppressWarnings("ArrayRecordComponent")
public record Reply(int status, Map<String, String> headers, byte[] body) {
    private static final int MAX_QUOTED_CHARS = 200;

    /** Text that may quote whatever the other side sent, made fit to store and to log. */
    public static String printable(String text) {
        String printable = text.replaceAll("[^ -~\\p{IsHan}]", "?");
        return printable
                .codePoints()
                .limit(MAX_QUOTED_CHARS)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }

    public boolean successful() {
        return status / 100 == 2;
    }
}
