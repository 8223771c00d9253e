package dev.payonce.sandbox.network;

import java.util.Map;

/** The headers and body of an answer or a callback. */
@SuppressWarnings("ArrayRecordComponent") // Signed bytes on their way out; never compared or changed.
public record Message(Map<String, String> headers, byte[] body) {
    public static Message of(String contentType, byte[] body) {
        return new Message(Map.of("Content-Type", contentType), body);
    }
}
