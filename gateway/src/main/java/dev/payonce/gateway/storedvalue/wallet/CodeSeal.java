package dev.payonce.gateway.storedvalue.wallet;

import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.MerchantId;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Makes and reads pay codes with no storage. A code is {@code 88}, 4 digits of the second of issue, a body of 14 and a
 * tag of 10.
 *
 * <p>The body holds the serial of an account or of a link, and a counter. The tag is a keyed hash of those, the
 * {@link Source}, the second and the merchant. A keyed hash of the tag is added to the body, so that nothing shows two
 * codes to be one account's.
 */
final class CodeSeal {
    static final long SERIALS = 1_000_000_000;
    /** A code holds only the second's remainder by this. The tag covers the whole, so no old code comes back to life. */
    static final long SECONDS = 10_000;

    static final long COUNTS = 100_000;
    /** How far ahead of ours the issuing node's clock may be. */
    static final long SKEW_SECONDS = 30;

    private static final String PREFIX = "88";
    private static final int BODY_START = 6;
    private static final int BODY_END = 20;
    private static final long BODIES = SERIALS * COUNTS;
    private static final long TAGS = 10_000_000_000L;
    private static final long NO_SECOND = -1;

    /** What a code's serial counts. */
    enum Source {
        ACCOUNT,
        LINK
    }

    record Content(Source source, long serial, Instant issuedAt) {}

    private final UnaryOperator<byte[]> hmac;

    CodeSeal(byte[] key) {
        hmac = Vault.hmacWith(key);
    }

    /** Codes of one serial and second differ if their counts do, by less than {@link #COUNTS}. */
    String seal(MerchantId merchant, Source source, long serial, Instant now, long count) {
        if (serial >= SERIALS) {
            throw new IllegalArgumentException("A pay code cannot hold the serial " + serial);
        }
        long second = now.getEpochSecond();
        long body = serial * COUNTS + Math.floorMod(count, COUNTS);
        long tag = tag(merchant, source, body, second);
        return PREFIX
                + padded(second % SECONDS, SECONDS)
                + padded((body + mask(merchant, tag)) % BODIES, BODIES)
                + padded(tag, TAGS);
    }

    /** Empty unless the code was sealed for this merchant within the last {@link #SECONDS}. */
    Optional<Content> open(MerchantId merchant, String digits, Instant now) {
        long tag = Long.parseLong(digits, BODY_END, digits.length(), 10);
        long shownSecond = Long.parseLong(digits, PREFIX.length(), BODY_START, 10);
        long masked = Long.parseLong(digits, BODY_START, BODY_END, 10);
        long body = Math.floorMod(masked - mask(merchant, tag), BODIES);
        long latest = now.getEpochSecond() + SKEW_SECONDS;
        long second = latest - Math.floorMod(latest - shownSecond, SECONDS);
        for (Source source : Source.values()) {
            if (tag == tag(merchant, source, body, second)) {
                return Optional.of(new Content(source, body / COUNTS, Instant.ofEpochSecond(second)));
            }
        }
        return Optional.empty();
    }

    private long tag(MerchantId merchant, Source source, long body, long second) {
        return hash(merchant, source == Source.LINK ? body + BODIES : body, second, TAGS);
    }

    private long mask(MerchantId merchant, long tag) {
        return hash(merchant, tag, NO_SECOND, BODIES);
    }

    private long hash(MerchantId merchant, long value, long second, long bound) {
        ByteBuffer message = ByteBuffer.allocate(3 * Long.BYTES)
                .putLong(merchant.value())
                .putLong(value)
                .putLong(second);
        return Long.remainderUnsigned(
                ByteBuffer.wrap(hmac.apply(message.array())).getLong(), bound);
    }

    private static String padded(long value, long bound) {
        return Long.toString(bound + value).substring(1);
    }
}
