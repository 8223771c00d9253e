package dev.payonce.sandbox.bills;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.payonce.sandbox.books.Provider;
import dev.payonce.sandbox.script.Fault;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** What the providers' files have in common, and the ways a file is spoilt. */
public final class Printing {
    public static final Charset GBK = Charset.forName("GBK");

    /** A provider's number, or else a signed amount of UnionPay's: only a checksum can tell that one has changed. */
    private static final Pattern SPOILABLE = Pattern.compile("\\d{21}|[CD]\\d{12}");

    public static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss").withZone(Provider.ZONE);

    public record Entry(String name, List<String> lines) {}

    public interface Compressor {
        OutputStream around(OutputStream file) throws IOException;
    }

    private Printing() {}

    public static String yuan(long fen) {
        return BigDecimal.valueOf(fen, 2).toPlainString();
    }

    /** In yuan. */
    public static <T> String sum(List<T> rows, ToLongFunction<T> fen) {
        return yuan(rows.stream().mapToLong(fen).sum());
    }

    public static String time(long epochMs) {
        return TIME.format(Instant.ofEpochMilli(epochMs));
    }

    /** The date, if it is written as {@code yyyy-MM-dd}. */
    public static Optional<LocalDate> parseDate(String text) {
        try {
            return Optional.of(LocalDate.parse(text));
        } catch (DateTimeParseException _) {
            return Optional.empty();
        }
    }

    public static byte[] text(List<String> lines, Charset charset) {
        return lines.stream()
                .map(line -> line + "\r\n")
                .collect(Collectors.joining())
                .getBytes(charset);
    }

    /** A ZIP with GBK names and content, the same bytes every time. */
    public static byte[] zip(Day day, List<Entry> entries, Fault fault) {
        var file = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(file, GBK)) {
            // Text that is to be spoilt stays in clear, so that the entry still unpacks.
            zip.setLevel(fault == Fault.BAD_HASH ? Deflater.NO_COMPRESSION : Deflater.DEFAULT_COMPRESSION);
            for (Entry entry : entries) {
                var header = new ZipEntry(entry.name());
                header.setTimeLocal(LocalDateTime.ofInstant(Instant.ofEpochMilli(day.closedAtMs()), Provider.ZONE));
                zip.putNextEntry(header);
                zip.write(text(entry.lines(), GBK));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return altered(file.toByteArray(), fault);
    }

    public static byte[] compressed(byte[] content, Compressor compressor) {
        var file = new ByteArrayOutputStream();
        try (OutputStream out = compressor.around(file)) {
            out.write(content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file.toByteArray();
    }

    /** Under {@link Fault#BAD_HASH}, the file with one digit changed. */
    public static byte[] altered(byte[] file, Fault fault) {
        if (fault != Fault.BAD_HASH) {
            return file;
        }
        int end = SPOILABLE
                .matcher(new String(file, ISO_8859_1))
                .results()
                .findFirst()
                .orElseThrow()
                .end();
        byte[] altered = file.clone();
        altered[end - 1] ^= 1;
        return altered;
    }

    /** Under {@link Fault#CUT_SHORT}, the first third of the file: half of a small ZIP can hold all its rows. */
    public static byte[] cut(byte[] file, Fault fault) {
        return fault == Fault.CUT_SHORT ? Arrays.copyOf(file, file.length / 3) : file;
    }
}
