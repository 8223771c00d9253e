package dev.payonce.gateway.providers.unionpay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.providers.connector.Form;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * An answer that is kept on disk, because its {@code fileContent} can be larger than the heap. That value is the bytes
 * from {@code start} to {@code end}, and is empty in {@code fields}.
 */
record FileAnswer(Path file, Form fields, long start, long end) {
    private static final String CONTENT = "fileContent";

    static FileAnswer read(Path file) throws IOException {
        long size = Files.size(file);
        String head = text(file, 0, Form.MAX_BYTES);
        int name = ("&" + head).indexOf("&" + CONTENT + "=");
        int start = name < 0 ? head.length() : name + CONTENT.length() + 1;
        // The other fields are few, so the content ends at the first separator in the file's last stretch.
        long tailStart = Math.max(start, size - Form.MAX_BYTES / 2);
        String tail = text(file, tailStart, Form.MAX_BYTES);
        int stop = tail.contains("&") ? tail.indexOf('&') : tail.stripTrailing().length();
        byte[] others = (head.substring(0, start) + tail.substring(stop)).getBytes(ISO_8859_1);
        Form fields = Client.parse(others).orElseThrow(() -> new IOException("UnionPay's answer cannot be read"));
        return new FileAnswer(file, fields, start, name < 0 ? start : tailStart + stop);
    }

    /** The Base64 of the file, as it was signed. */
    InputStream content() throws IOException {
        return new BufferedInputStream(slice(file, start, end - start));
    }

    /** What {@link Signers#digest} would give for the whole message. */
    byte[] digest() throws IOException {
        try (var text = new DigestOutputStream(OutputStream.nullOutputStream(), MessageDigest.getInstance("SHA-256"));
                InputStream content = content()) {
            Map<String, String> signed = fields.asMap();
            signed.remove("signature");
            String separator = "";
            for (Map.Entry<String, String> field : signed.entrySet()) {
                text.write((separator + field.getKey() + "=" + field.getValue()).getBytes(UTF_8));
                if (field.getKey().equals(CONTENT)) {
                    content.transferTo(text);
                }
                separator = "&";
            }
            return HexFormat.of().formatHex(text.getMessageDigest().digest()).getBytes(UTF_8);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** One character for each byte, so that an index in the text is an offset in the file. */
    private static String text(Path file, long from, int maxBytes) throws IOException {
        try (InputStream in = slice(file, from, maxBytes)) {
            return new String(in.readAllBytes(), ISO_8859_1);
        }
    }

    private static InputStream slice(Path file, long from, long maxBytes) throws IOException {
        InputStream in = Files.newInputStream(file);
        in.skipNBytes(from);
        return BoundedInputStream.builder()
                .setInputStream(in)
                .setMaxCount(maxBytes)
                .get();
    }
}
