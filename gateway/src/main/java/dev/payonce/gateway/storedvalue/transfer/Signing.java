package dev.payonce.gateway.storedvalue.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.infra.database.Vault;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/** What the two banks sign. A request cannot pass for an answer, nor an answer for that to another request. */
final class Signing {
    static final String HEADER = "payonce-peer-signature";

    /** One key, and the one that it replaces. */
    static final int MAX_SIGNATURES = 2;

    private Signing() {}

    static byte[] ofRequest(byte[] body) {
        return join("payonce-peer-1 request\n", body);
    }

    static byte[] ofAnswer(byte[] request, byte[] body) {
        return join(
                "payonce-peer-1 answer "
                        + HexFormat.of().formatHex(Vault.sha256().digest(request)) + "\n",
                body);
    }

    private static byte[] join(String line, byte[] body) {
        byte[] head = line.getBytes(UTF_8);
        return ByteBuffer.allocate(head.length + body.length)
                .put(head)
                .put(body)
                .array();
    }
}
