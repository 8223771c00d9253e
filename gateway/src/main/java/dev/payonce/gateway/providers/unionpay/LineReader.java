package dev.payonce.gateway.providers.unionpay;

import dev.payonce.gateway.infra.file.BadFile;
import dev.payonce.gateway.infra.file.TableRow;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** Lines of a bounded length. Unlike the JDK's readers, it tells whether the last one had its line end. */
final class LineReader {
    private final Reader reader;
    private final char[] buffer = new char[TableRow.MAX_CHARS];
    private int start;
    private int end;
    private long number;
    private boolean afterReturn;
    private boolean ended;

    LineReader(Reader reader) {
        this.reader = reader;
    }

    @Nullable
    String next() throws IOException {
        if (afterReturn && (start < end || fill()) && buffer[start] == '\n') {
            start++;
        }
        number++;
        int length = 0;
        do {
            for (; start + length < end; length++) {
                char c = buffer[start + length];
                if (c == '\n' || c == '\r') {
                    afterReturn = c == '\r';
                    return take(length, true);
                }
            }
        } while (fill());
        return length == 0 ? null : take(length, false);
    }

    long number() {
        return number;
    }

    boolean ended() {
        return ended;
    }

    private String take(int length, boolean withEnd) {
        ended = withEnd;
        var line = new String(buffer, start, length);
        start += length + (withEnd ? 1 : 0);
        return line;
    }

    private boolean fill() throws IOException {
        end -= start;
        System.arraycopy(buffer, start, buffer, 0, end);
        start = 0;
        if (end == buffer.length) {
            throw BadFile.at(number, "the line passes the limit of " + TableRow.MAX_CHARS + " characters.");
        }
        int read = reader.read(buffer, end, buffer.length - end);
        end += Math.max(read, 0);
        return read > 0;
    }
}
