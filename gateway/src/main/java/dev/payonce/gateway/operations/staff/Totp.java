package dev.payonce.gateway.operations.staff;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.infra.database.Vault;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.apache.commons.codec.binary.Base32;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;

/** An authenticator app's codes, by RFC 6238: six digits from HMAC-SHA1, every 30 s. {@code secret} is in Base32. */
public record Totp(String secret) {
    private static final int STEP_SECONDS = 30;

    static Totp of(byte[] key) {
        return new Totp(new Base32().encodeToString(key).replace("=", ""));
    }

    public String codeAt(Instant time) {
        return code(time.getEpochSecond() / STEP_SECONDS);
    }

    /** The step that the code belongs to, if that is this one or next to it. */
    OptionalLong step(String code, Instant now) {
        long current = now.getEpochSecond() / STEP_SECONDS;
        return LongStream.of(current + 1, current, current - 1)
                .filter(step -> Vault.same(code(step), code))
                .findFirst();
    }

    /** What an app reads from a QR code. */
    public String uri(String name) {
        return "otpauth://totp/PayOnce:%s?secret=%s&issuer=PayOnce".formatted(URLEncoder.encode(name, UTF_8), secret);
    }

    private String code(long step) {
        byte[] mac = new HmacUtils(HmacAlgorithms.HMAC_SHA_1, new Base32().decode(secret))
                .hmac(ByteBuffer.allocate(Long.BYTES).putLong(step).array());
        int number = ByteBuffer.wrap(mac).getInt(mac[mac.length - 1] & 0xF) & Integer.MAX_VALUE;
        return String.format(Locale.ROOT, "%06d", number % 1_000_000);
    }

    @Override
    public String toString() {
        return "an authenticator";
    }
}
