package dev.payonce.gateway.providers.bill;

import dev.payonce.gateway.infra.file.FoldedRow;
import dev.payonce.gateway.infra.file.NamedColumn;
import dev.payonce.gateway.infra.file.TableRow;
import java.util.List;

/** What one table's rows mean. It keeps the sums that the table's footer must agree with. */
public abstract class TableLayout {
    /** The column that every row fills with a time, and no footer does. */
    protected final NamedColumn time;

    /** Text that shows a line with no time to be the footer's first. */
    final List<String> footerMarks;

    protected TableLayout(NamedColumn time, String... footerMarks) {
        this.time = time;
        this.footerMarks = List.of(footerMarks);
    }

    protected abstract BillRow read(TableRow row);

    /** Refuses a footer that is incomplete, or that disagrees with the rows. */
    protected abstract void check(List<FoldedRow> footer);
}
