package dev.payonce.gateway.providers.bill;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rows of a table, whatever file it is in. */
interface Rows {
    /** The next row, which lasts until the next call, or null at the end. */
    @Nullable
    Row next() throws IOException;

    /** The next row that holds anything. */
    default @Nullable Row nextUsed() throws IOException {
        Row row = next();
        while (row != null && row.usedSize() == 0) {
            row = next();
        }
        return row;
    }

    interface Reader {
        void read(Rows rows) throws IOException;
    }
}
