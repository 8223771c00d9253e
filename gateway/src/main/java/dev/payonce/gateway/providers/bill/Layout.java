package dev.payonce.gateway.providers.bill;

import java.util.List;

/** What one table's rows mean. It keeps the sums that the table's footer must agree with. */
abstract sealed class Layout permits WeChatTrades, WeChatFunds, AlipayTrades, AlipayFunds, WalletTrades {
    /** The column that every row fills with a time, and no footer does. */
    final Column time;

    /** Text that shows a line with no time to be the footer's first. */
    final List<String> footerMarks;

    Layout(Column time, String... footerMarks) {
        this.time = time;
        this.footerMarks = List.of(footerMarks);
    }

    abstract BillRow read(Row row);

    /** Refuses a footer that is incomplete, or that disagrees with the rows. */
    abstract void check(List<Line> footer);
}
