package dev.payonce.gateway.infra.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A file of text in an unknown encoding. It is a table if a line near its start is a known header. */
public final class TextFile {
    public static final Charset GB18030 = Charset.forName("GB18030");

    private static final int HEAD_BYTES = 1 << 16;
    private static final List<Charset> CHARSETS = List.of(UTF_8, GB18030, UTF_16LE, UTF_16BE);

    private record Header(Charset charset, String line) {}

    private final String name;
    private final InputStream in;
    private final byte[] head;

    public TextFile(String name, InputStream stream) throws IOException {
        this.name = name;
        in = new BufferedInputStream(stream, HEAD_BYTES);
        in.mark(HEAD_BYTES);
        head = in.readNBytes(HEAD_BYTES);
        in.reset();
    }

    public String name() {
        return name;
    }

    /** The file's rows, in the first encoding in which a line near the start is a header. Empty if none is. */
    public Optional<RowSource> rows(Predicate<String> isHeader) {
        return CHARSETS.stream()
                .flatMap(charset -> new String(head, charset).lines().map(line -> new Header(charset, line)))
                .filter(header -> isHeader.test(header.line()))
                .findFirst()
                .map(header -> new CsvRows(in, header.charset(), header.line()));
    }

    /** Whether the text is near the start, in any encoding. */
    public boolean mentions(String text) {
        return CHARSETS.stream().anyMatch(charset -> new String(head, charset).contains(text));
    }

    /** The start of what {@link #bytewise} reads. */
    public String bytewiseHead() {
        return new String(head, bytewiseCharset());
    }

    /** For records that are cut by bytes: one character for each byte, unless the file starts with UTF-16's mark. */
    public Reader bytewise() {
        return new InputStreamReader(in, bytewiseCharset());
    }

    private Charset bytewiseCharset() {
        return head.length > 1 && (head[0] & head[1] & 0xfe) == 0xfe ? UTF_16 : ISO_8859_1;
    }
}
