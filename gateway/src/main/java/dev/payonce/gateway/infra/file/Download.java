package dev.payonce.gateway.infra.file;

import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Words;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An answer that is a file. It is written whole before it is sent, so a slow reader holds no snapshot and no file is cut
 * short.
 *
 * @param disposition the Content-Disposition that names it, or null if it is shown in place
 */
public record Download(String mediaType, @Nullable String disposition, long bytes, InputStream content)
        implements AutoCloseable {
    public static final String CSV_TYPE = "text/csv";
    public static final String XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

    public enum Format {
        CSV(CSV_TYPE + "; charset=utf-8"),
        XLSX(XLSX_TYPE);

        public final String mediaType;

        Format(String mediaType) {
            this.mediaType = mediaType;
        }
    }

    /** How a file is asked for. */
    public record Form(Format format, Words.Language language) {
        private Download download(String name, long bytes, InputStream content) {
            return new Download(
                    format.mediaType, "attachment; filename=\"" + name + "." + Names.of(format) + "\"", bytes, content);
        }
    }

    /** A picture or a text that is shown in place. */
    public static Download inline(String mediaType, byte[] content) {
        return new Download(mediaType, null, content.length, new ByteArrayInputStream(content));
    }

    /** Rows that fit in memory stay there. */
    public static <R> Download of(String name, Table<R> table, Form form, List<R> rows) {
        var out = new ByteArrayOutputStream();
        try {
            table.write(rows.iterator(), form.format(), form.language(), out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return form.download(name, out.size(), new ByteArrayInputStream(out.toByteArray()));
    }

    /** Any number of rows, by way of a temporary file that closing deletes. */
    public static <R> Download spooled(String name, Table<R> table, Form form, Stream<R> rows) {
        try {
            Path file = Files.createTempFile("payonce-report", null);
            try (rows;
                    OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16)) {
                table.write(rows.iterator(), form.format(), form.language(), out);
            } catch (IOException | RuntimeException e) {
                Files.delete(file);
                throw e;
            }
            return form.download(
                    name, Files.size(file), Files.newInputStream(file, StandardOpenOption.DELETE_ON_CLOSE));
        } catch (IOException e) {
            throw new IllegalStateException("Cannot write a report to the temporary folder", e);
        }
    }

    @Override
    public void close() throws IOException {
        content.close();
    }
}
