package dev.payonce.gateway.providers.bill;

import dev.payonce.gateway.infra.file.FoldedRow;
import dev.payonce.gateway.infra.file.TextFile;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;

/** How one of a provider's files is recognised and read. */
public sealed interface BillFormat {
    BillKind kind();

    /** CSV or a sheet, which is recognised by a header that has both of these columns. */
    record Tabular(BillKind kind, String column, String otherColumn, Opener opener) implements BillFormat {
        boolean isHeader(Predicate<String> hasColumn) {
            return hasColumn.test(column) && hasColumn.test(otherColumn);
        }
    }

    @FunctionalInterface
    interface Opener {
        /** Finds a table's columns. If the lines above the header name the account or the day, it tells {@code totals}. */
        TableLayout open(List<FoldedRow> title, FoldedRow header, BillTotals totals);
    }

    /** Text with no header. One bill may be several such files in a zip. */
    non-sealed interface Records extends BillFormat {
        /** Whether the name alone shows a file to be a bill, as it must for a day with no rows. */
        boolean isBillName(String fileName);

        /** Whether a file in a zip only repeats the rows of the others. */
        boolean isPassedOver(String fileName);

        boolean startsLikeBill(TextFile file);

        void read(TextFile file, BillTotals totals) throws IOException;
    }
}
