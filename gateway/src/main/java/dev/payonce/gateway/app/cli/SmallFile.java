package dev.payonce.gateway.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a file that an operator names: settings, a key or a certificate. */
final class SmallFile {
    private static final int MAX_BYTES = 1 << 20;

    private SmallFile() {}

    static byte[] bytes(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw Refusal.invalid(file.toString(), "is a folder, not a file");
        }
        try (InputStream content = Files.newInputStream(file)) {
            byte[] bytes = content.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw Refusal.invalid(file.toString(), "is longer than " + MAX_BYTES + " bytes");
            }
            return bytes;
        }
    }

    static String text(Path file) throws IOException {
        try {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(bytes(file)))
                    .toString()
                    .replaceFirst("^\uFEFF", "");
        } catch (CharacterCodingException _) {
            throw Refusal.invalid(file.toString(), "is not UTF-8 text");
        }
    }
}
