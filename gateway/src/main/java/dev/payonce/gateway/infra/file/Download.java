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

/** A report as a file. It is written whole before it is sent, so a slow reader holds no snapshot and no file is cut short. */
public record Download(String name, Format format, long bytes, InputStream content) implements AutoCloseable {
    public enum Format {
        CSV("text/csv; charset=utf-8"),
        XLSX("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet");

        public final String mediaType;

        Format(String mediaType) {
            this.mediaType = mediaType;
        }
    }

    /** How a file is asked for. */
    public record Form(Format format, Words.Language language) {
        private Download download(String name, long bytes, InputStream content) {
            return new Download(name + "." + Names.of(format), format, bytes, content);
        }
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
