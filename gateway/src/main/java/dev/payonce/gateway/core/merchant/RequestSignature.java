package dev.payonce.gateway.core.merchant;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checks {@code PayOnce-Signature: t=SECONDS,v1=HEX}, an HMAC-SHA256 over the method, the path with its query, the time
 * and the body, joined by line feeds.
 */
public final class RequestSignature {
    public static final String HEADER = "PayOnce-Signature";

    private static final Duration WINDOW = Duration.ofMinutes(5);
    private static final Pattern FORM = Pattern.compile("t=([0-9]{1,12}),v1=([0-9a-fA-F]{64})");

    /** The key needs a signature, and it is missing, stale or wrong. */
    static final ProblemCode BAD_SIGNATURE = new ProblemCode(Refusal.Kind.UNAUTHENTICATED, "bad_signature");

    private RequestSignature() {}

    public static void verify(String secret, String header, String method, String target, byte[] body, Instant now) {
        Matcher form = FORM.matcher(header);
        if (!form.matches()) {
            throw BAD_SIGNATURE.refuse("This key requires the header " + HEADER + ": t=SECONDS,v1=HEX.");
        }
        Instant signedAt = Instant.ofEpochSecond(Long.parseLong(form.group(1)));
        if (Duration.between(signedAt, now).abs().compareTo(WINDOW) > 0) {
            throw BAD_SIGNATURE.refuse(
                    "The signature's time is more than " + WINDOW.toMinutes() + " minutes from " + now + ".");
        }
        byte[] head = (method + "\n" + target + "\n" + form.group(1) + "\n").getBytes(UTF_8);
        byte[] message = ByteBuffer.allocate(head.length + body.length)
                .put(head)
                .put(body)
                .array();
        if (!MessageDigest.isEqual(
                Vault.hmac(secret.getBytes(UTF_8), message), HexFormat.of().parseHex(form.group(2)))) {
            throw BAD_SIGNATURE.refuse("The signature does not match the request.");
        }
    }
}
