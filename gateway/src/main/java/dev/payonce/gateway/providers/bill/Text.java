package dev.payonce.gateway.providers.bill;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A file of text, known by its first bytes as a table, as UnionPay's records, or as neither. */
final class Text {
    static final Charset GB18030 = Charset.forName("GB18030");

    private static final int HEAD_BYTES = 1 << 16;
    private static final List<Charset> CHARSETS = List.of(UTF_8, GB18030, UTF_16LE, UTF_16BE);

    private record Header(Charset charset, String line) {}

    private final String name;
    private final InputStream in;
    private final byte[] head;
    private final @Nullable Header header;

    Text(String name, InputStream stream) throws IOException {
        this(name, stream, line -> Format.of(line::contains).isPresent());
    }

    Text(String name, InputStream stream, Predicate<String> isHeader) throws IOException {
        this.name = name;
        in = new BufferedInputStream(stream, HEAD_BYTES);
        in.mark(HEAD_BYTES);
        head = in.readNBytes(HEAD_BYTES);
        in.reset();
        header = CHARSETS.stream()
                .flatMap(charset -> new String(head, charset).lines().map(line -> new Header(charset, line)))
                .filter(candidate -> isHeader.test(candidate.line()))
                .findFirst()
                .orElse(null);
    }

    boolean isBill() {
        return header != null
                || UnionPayRecords.isNamed(name)
                || UnionPayRecords.begin(new String(head, recordCharset()));
    }

    /** Null unless it is a table. */
    @Nullable
    Rows rows() {
        return header == null ? null : new CsvRows(in, header.charset(), header.line());
    }

    void read(Tally tally) throws IOException {
        Rows rows = rows();
        if (rows != null) {
            Table.read(rows, tally);
        } else if (isBill()) {
            new UnionPayRecords(name, tally).read(new InputStreamReader(in, recordCharset()));
        } else if (CHARSETS.stream().anyMatch(charset -> new String(head, charset).contains("汇总查询"))) {
            throw Damage.of("This is Alipay's summary (汇总), which has no rows. Give the zip, or the 明细 file in it.");
        } else {
            throw Damage.notABill();
        }
    }

    /** Records are cut by bytes, so they are read a byte to a character unless they start with UTF-16's mark. */
    private Charset recordCharset() {
        return head.length > 1 && (head[0] & head[1] & 0xfe) == 0xfe ? UTF_16 : ISO_8859_1;
    }
}
