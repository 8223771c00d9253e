package dev.payonce.gateway.providers.connector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.core.provider.PayCode;
import dev.payonce.gateway.core.provider.Provider;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The flat message that several providers speak: named strings, signed in the order of their names. */
public final class Form {

    public static final Map<String, String> HEADERS =
            Map.of("Content-Type", "application/x-www-form-urlencoded;charset=utf-8");

    /** No real message comes near this size, so a longer one is not read. */
    public static final int MAX_BYTES = 64 * 1024;

    private static final int MAX_QUOTED_CHARS = 256;
    private static final int MAX_EVIDENCE_CHARS = 4096;
    private static final Pattern TOKEN = Pattern.compile("\\p{Graph}{1,1024}");
    private static final Pattern LONG_NUMBER = Pattern.compile("[0-9]{16,}");

    private final SortedMap<String, String> fields = new TreeMap<>();

    /** Reads a URL-encoded body. Empty if it is too long or names a field twice. */
    public static Optional<Form> decode(byte[] body) {
        if (body.length > MAX_BYTES) {
            return Optional.empty();
        }
        var form = new Form();
        for (String pair : new String(body, UTF_8).split("&", -1)) {
            int equals = pair.indexOf('=');
            if (equals >= 0 && !form.receive(pair.substring(0, equals), unescape(pair.substring(equals + 1)))) {
                return Optional.empty();
            }
        }
        return Optional.of(form);
    }

    /** Sets a field to send. Neither provider takes empty fields, so one with no value is left out. */
    public Form with(String name, @Nullable String value) {
        if (value != null && !value.isEmpty()) {
            fields.put(name, value);
        }
        return this;
    }

    public Form unlessSet(String name, String value) {
        return has(name) ? this : with(name, value);
    }

    /** Sets a field that comes back as it was sent, escaped so that it cannot pass for other fields. */
    public Form attach(String name, String value) {
        return with(name, URLEncoder.encode(value, UTF_8));
    }

    /** Keeps a field as it came. False if the name was already taken. */
    public boolean receive(String name, String value) {
        return fields.putIfAbsent(name, value) == null;
    }

    public Form withoutEmptyFields() {
        var form = new Form();
        fields.forEach(form::with);
        return form;
    }

    /** The exact value, or the empty string. */
    public String get(String name) {
        return fields.getOrDefault(name, "");
    }

    public boolean has(String name) {
        return !get(name).isEmpty();
    }

    /** The value if it can serve as an id or a link: printable ASCII of a sane length. */
    public Optional<String> token(String name) {
        return Optional.of(get(name)).filter(TOKEN.asMatchPredicate());
    }

    /** The value cut down to what is fit to store and show, or null if there is none. */
    public @Nullable String quote(String name) {
        return has(name) ? clip(get(name), MAX_QUOTED_CHARS) : null;
    }

    /** What {@link #attach} sent, or null if it did not come back. */
    public @Nullable String attached(String name) {
        return has(name) ? clip(unescape(get(name)), MAX_QUOTED_CHARS) : null;
    }

    /** The fields as they are signed: {@code a=1&b=2}, with nothing escaped. */
    public String text(Set<String> leftOut) {
        var text = new StringJoiner("&");
        fields.forEach((name, value) -> {
            if (!leftOut.contains(name)) {
                text.add(name + '=' + value);
            }
        });
        return text.toString();
    }

    public String encoded() {
        var text = new StringJoiner("&");
        fields.forEach((name, value) -> text.add(name + '=' + URLEncoder.encode(value, UTF_8)));
        return text.toString();
    }

    public Map<String, String> asMap() {
        return new TreeMap<>(fields);
    }

    /** A message's text as it may be kept: bounded, and without the pay codes that an error can quote back. */
    public static String evidence(Provider provider, String text) {
        String masked = LONG_NUMBER
                .matcher(text)
                .replaceAll(digits -> PayCode.parse(digits.group())
                        .filter(code -> code.provider().equals(provider))
                        .map(PayCode::toString)
                        .orElseGet(digits::group));
        return clip(masked, MAX_EVIDENCE_CHARS);
    }

    /** A digest of the text, in lower-case hex. */
    public static String hexDigest(String algorithm, String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance(algorithm).digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String clip(String text, int maxChars) {
        // PostgreSQL stores no NUL in text.
        return text.substring(0, Math.min(text.length(), maxChars)).replace('\0', ' ');
    }

    /** Text with a broken escape is left as it is, and so matches no signature and no record. */
    private static String unescape(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException _) {
            return text;
        }
    }
}
