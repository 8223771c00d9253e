package dev.payonce.gateway.infra.file;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rows of a table, whatever file it is in. */
public interface RowSource {
    /** The next row, which lasts until the next call, or null at the end. */
    @Nullable
    TableRow next() throws IOException;

    /** The next row that holds anything. */
    default @Nullable TableRow nextUsed() throws IOException {
        TableRow row = next();
        while (row != null && row.usedSize() == 0) {
            row = next();
        }
        return row;
    }

    interface Reader {
        void read(RowSource rows) throws IOException;
    }
}
