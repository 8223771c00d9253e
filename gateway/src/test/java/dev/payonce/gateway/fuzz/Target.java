package dev.payonce.gateway.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A parser, and what must hold of it for every input. Time and memory are bounded by whoever runs it. */
public interface Target {
    /** Well-formed inputs to start from. */
    List<byte[]> seeds() throws IOException;

    /** Whether the input was taken. Throws if the property does not hold. */
    boolean take(byte[] input) throws IOException;

    interface Reading {
        void read(Path file) throws IOException;
    }

    /** Reads the bytes from a file. The only way to fail is a refusal whose message is short. */
    static boolean readOrRefuse(String name, byte[] bytes, Reading reading) throws IOException {
        Path folder = Files.createTempDirectory("fuzz");
        Path file = Files.write(folder.resolve(name), bytes);
        try {
            reading.read(file);
            return true;
        } catch (Refusal refusal) {
            assertThat(refusal.getMessage()).hasSizeBetween(10, 500).doesNotContain("\0");
            return false;
        } finally {
            Files.delete(file);
            Files.delete(folder);
        }
    }

    /** An input whose first byte chooses how the rest is used. */
    static byte[] choosing(int choice, byte[] rest) {
        return ByteBuffer.allocate(1 + rest.length).put((byte) choice).put(rest).array();
    }

    static int choice(byte[] input) {
        return input.length == 0 ? 0 : Byte.toUnsignedInt(input[0]);
    }

    static byte[] rest(byte[] input) {
        return Arrays.copyOfRange(input, Math.min(1, input.length), input.length);
    }

    static List<byte[]> texts(String... texts) {
        return Stream.of(texts).map(text -> text.getBytes(UTF_8)).toList();
    }

    /** The text with a stretch replaced. The edit's first two bytes say where, its third how long, and the rest by what. */
    static String spliced(String text, byte[] edit) {
        ByteBuffer head = ByteBuffer.wrap(Arrays.copyOf(edit, 3));
        int from = head.getChar() % (text.length() + 1);
        int to = Math.min(text.length(), from + Byte.toUnsignedInt(head.get()));
        int start = Math.min(3, edit.length);
        return text.substring(0, from) + new String(edit, start, edit.length - start, UTF_8) + text.substring(to);
    }
}
