package dev.payonce.gateway.report;

import dev.payonce.gateway.value.Names;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A report as a file. It is streamed to disk first, so a slow reader holds no snapshot and no file is cut short. */
public record Download(String name, Format format, Path file) implements AutoCloseable {
    public enum Format {
        CSV("text/csv; charset=utf-8"),
        XLSX("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet");

        public final String mediaType;

        Format(String mediaType) {
            this.mediaType = mediaType;
        }
    }

    /** How a file is asked for. */
    public record Form(Format format, Words.Language language) {}

    static <R> Download of(String name, Table<R> table, Form form, Stream<R> rows) {
        try {
            Path file = Files.createTempFile("payonce-report", null);
            try (rows;
                    OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
                table.write(rows.iterator(), form.format(), form.language(), out);
            } catch (IOException | RuntimeException e) {
                Files.delete(file);
                throw e;
            }
            return new Download(name + "." + Names.of(form.format()), form.format(), file);
        } catch (IOException e) {
            throw new IllegalStateException("Cannot write a report to the temporary folder", e);
        }
    }

    @Override
    public void close() throws IOException {
        Files.delete(file);
    }
}
