package dev.payonce.gateway.infra.value;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.Locale;

/** Random identifiers and secrets, in digits and capital letters so that every provider accepts them. */
public final class Tokens {
    private static final String ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    private static final SecureRandom RANDOM = new SecureRandom();

    private Tokens() {}

    /** Five unguessable bits a character. */
    public static String random(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        var token = new StringBuilder(length);
        for (byte b : bytes) {
            token.append(ALPHABET.charAt(b & 31));
        }
        return token.toString();
    }

    /** 23 characters that sort by time. They come from no counter, so a restored backup cannot repeat one. */
    public static String ordered(Instant now) {
        return orderedPrefix(now) + random(14);
    }

    public static String orderedPrefix(Instant now) {
        return base36(now.toEpochMilli(), 9);
    }

    public static String base36(long value, int width) {
        String digits = Long.toString(value, 36).toUpperCase(Locale.ROOT);
        return "0".repeat(width - digits.length()) + digits;
    }
}
