package dev.payonce.gateway.clearing.report;

import dev.payonce.gateway.clearing.settlement.Settlement;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.SqlFile;
import dev.payonce.gateway.infra.file.Column;
import dev.payonce.gateway.infra.file.Download;
import dev.payonce.gateway.infra.file.InCurrency;
import dev.payonce.gateway.infra.file.Table;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Words;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A business day's revenue as its bills confirm it, settled or not: gross, with the fees restored, and net. */
public record DailyReport(Settlement settlement) {

    /**
     * One store's takings through one provider, or a currency's total. Amounts are in minor units.
     *
     * @param store The store's number. Null on a total, and for payments that name no store.
     * @param storeName The store's name now.
     * @param provider The provider that took the payments. Null on a total.
     * @param currency The currency of the amounts.
     * @param payments How many payments there were.
     * @param gross The sum of the payments, before any fee.
     * @param refunds The sum of the refunds.
     * @param topUps The part of `gross` - `refunds` that was paid into stored-value accounts. It is revenue once it is spent.
     * @param revenue `gross` - `refunds` - `top_ups`, before any fee.
     * @param storedValue The part of the revenue that was spent from stored-value accounts, whose money came in when they were topped up.
     * @param fees The merchant's fees, less those that refunds gave back.
     * @param corrections What resolved discrepancies gave to the merchant. Negative if they took from it.
     * @param net `gross` - `refunds` - `fees` + `corrections`.
     * @param unsettled The part of the net that is in no settlement yet.
     */
    @SchemaName("DailyLine")
    public record Line(
            @Nullable String store,
            @Nullable String storeName,
            @Nullable Provider provider,
            String currency,
            long payments,
            long gross,
            long refunds,
            long topUps,
            long revenue,
            long storedValue,
            long fees,
            long corrections,
            long net,
            long unsettled)
            implements InCurrency {}

    /**
     * A business day's revenue, as its bills confirm it.
     *
     * @param date The business day.
     * @param awaiting The providers whose bill is not in yet, and so is not in the figures.
     * @param totals One line for each currency, over all pages.
     * @param data The lines on this page: one for each store and provider.
     * @param next Send it as `cursor` for the next page. Null on the last.
     */
    @SchemaName("DailyReport")
    public record Day(
            LocalDate date,
            List<Provider> awaiting,
            List<Line> totals,
            List<Line> data,
            @Nullable String next) {}

    public Day page(MerchantId merchant, LocalDate date, long skipped, int limit) {
        List<Provider> awaiting = settlement.awaitedBills(merchant, date);
        List<Line> all = lines(merchant, date);
        List<Line> lines = all.stream()
                .filter(line -> line.provider() != null)
                .skip(skipped)
                .toList();
        Page<Line> page = Page.of(lines, limit, _ -> Long.toString(skipped + limit));
        List<Line> totals = all.stream().filter(line -> line.provider() == null).toList();
        return new Day(date, awaiting, totals, page.data(), page.next());
    }

    public Download file(MerchantId merchant, LocalDate date, Download.Form form) {
        Words total =
                settlement.awaitedBills(merchant, date).isEmpty() ? Words.TOTAL : new Words("Total so far", "合计（账单未齐）");
        var table = new Table<Line>(
                new Words("Daily report", "营业日报"),
                List.of(
                        Column.text("Business day", "账单日期", 13, _ -> date),
                        Column.text("Store", "门店编号", 14, Line::store),
                        Column.text("Store name", "门店名称", 28, Line::storeName),
                        Column.label(
                                "Provider",
                                "支付渠道",
                                line -> line.provider() == null
                                        ? total
                                        : line.provider().title()),
                        Column.currency(),
                        Column.count("Payments", "收款笔数", Line::payments),
                        Column.money("Gross", "收款金额", Line::gross),
                        Column.money("Refunds", "退款金额", Line::refunds),
                        Column.money("Top-ups", "充值金额", Line::topUps),
                        Column.money("Revenue", "营业额", Line::revenue),
                        Column.money("Fees", "手续费", Line::fees),
                        Column.money("Corrections", "差错调整", Line::corrections),
                        Column.money("Net", "净额", Line::net),
                        Column.money("Unsettled", "待结算", Line::unsettled)));
        return Download.of("daily-report-" + date, table, form, lines(merchant, date));
    }

    private List<Line> lines(MerchantId merchant, LocalDate date) {
        Map<String, Object> day = Map.of("merchant", merchant.value(), "date", date);
        return settlement.lock().priced(merchant, handle -> {
            handle.createUpdate(SqlFile.of(DailyReport.class, "1-sum-once"))
                    .bindMap(day)
                    .execute();
            return handle.createQuery(SqlFile.of(DailyReport.class, "2-lines"))
                    .bindMap(day)
                    .map(Row.mapper(row -> row.with("store_name", row.textOrNull("name"))
                            .with(
                                    "provider",
                                    row.textOrNull("provider") == null ? null : Provider.named(row.text("provider")))
                            .with("revenue", row.number("gross") - row.number("refunds") - row.number("top_ups"))
                            .as(Line.class)))
                    .list();
        });
    }
}
