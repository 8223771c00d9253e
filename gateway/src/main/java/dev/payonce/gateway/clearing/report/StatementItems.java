package dev.payonce.gateway.clearing.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.clearing.settlement.Arrangement;
import dev.payonce.gateway.clearing.settlement.Statement;
import dev.payonce.gateway.clearing.settlement.Statements;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Snapshots;
import dev.payonce.gateway.infra.file.Column;
import dev.payonce.gateway.infra.file.Download;
import dev.payonce.gateway.infra.file.InCurrency;
import dev.payonce.gateway.infra.file.Table;
import dev.payonce.gateway.infra.schema.Keywords;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.schema.Values;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Words;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** A settlement's statement, down to each payment and refund. */
public record StatementItems(Database database, Statements statements, Snapshots snapshots) {
    /** {@code CARRIED_IN} and {@code TOTAL} are the closing rows of a file. Only they may lack a provider or a time. */
    public enum Kind {
        PAYMENT,
        REFUND,
        CORRECTION,
        CARRIED_IN,
        TOTAL
    }

    /**
     * One payment, refund or correction in a settlement. Amounts are in minor units.
     *
     * @param kind What the item is. A correction comes from a resolved discrepancy.
     * @param number The number that the provider knows it by. For a correction, `discrepancy/` and the id.
     * @param orderNo The payment concerned. Null for a correction that concerns none.
     * @param refundNo Your own number for a refund. Null for other items.
     * @param provider The provider whose bill has it.
     * @param store The payment's store, if it names one.
     * @param date The business day of that bill.
     * @param movedAt When the money moved. For a correction, when it was decided.
     * @param coupon The merchant's own coupon at the provider, which is already off `amount`.
     * @param amount The amount before the fee. Negative if it is taken from the merchant.
     * @param fee The merchant's fee. Negative if it is given back.
     * @param net `amount` - `fee`.
     * @param currency The currency of the amounts.
     */
    @SchemaName("SettlementItem")
    public record Item(
            @Values({"payment", "refund", "correction"}) Kind kind,
            String number,
            @Nullable String orderNo,
            @Nullable String refundNo,

            @Keywords("{'oneOf':null,'$ref':'#/components/schemas/Provider'}") @Nullable
            Provider provider,

            @Nullable String store,
            LocalDate date,
            @Keywords("{'type':'string'}") @Nullable Instant movedAt,
            long coupon,
            long amount,
            long fee,
            long net,
            String currency)
            implements InCurrency {}

    /** An item among those of many merchants. */
    private record Line(MerchantId merchant, String settlement, Item item) {}

    static final String CURSOR = "[PR][0-9A-Z]{29}|discrepancy/[0-9]{1,18}";

    /** A file of up to so many items is a short read, which needs neither a report's turn nor the disk. */
    private static final int FEW_ITEMS = 2000;

    /** Lot by lot, which needs no sorting. The argument selects the lots. */
    private static final String OF_LOTS = """
            SELECT item.*, l.merchant_id, settlement_id, provider, bill_date, currency FROM (%s) l, LATERAL (
                SELECT kind, source, order_no, refund_no, store, moved_at, coupon, amount, fee FROM settlement_item
                WHERE (merchant_id, lot, currency, arrangement) = (l.merchant_id, l.lot, l.currency, l.arrangement)
                    AND source > :after
                ORDER BY source LIMIT :limit) item""";

    private static final String OF_DAY = OF_LOTS.formatted("""
            SELECT lots.* FROM (%s) s, LATERAL (
                SELECT * FROM settlement_lot WHERE (merchant_id, settlement_id) = (s.merchant_id, s.id) ORDER BY lot) lots""".formatted(Statements.MADE_THAT_DAY));
    private static final String BY_LOT = OF_LOTS.formatted(
            "SELECT * FROM settlement_lot WHERE merchant_id = :merchant AND settlement_id = :id ORDER BY lot");
    private static final String BY_NUMBER = BY_LOT + " ORDER BY source LIMIT :limit";

    private static final Table<Item> TABLE = new Table<>(
            new Words("Statement", "结算单"),
            List.of(
                    Column.label("Kind", "类型", item -> words(item.kind())),
                    Column.text("Business day", "账单日期", 13, Item::date),
                    Column.time(Item::movedAt),
                    Column.text("Order no", "商户订单号", 32, Item::orderNo),
                    Column.text("Refund no", "商户退款单号", 24, Item::refundNo),
                    Column.text("Number", "流水号", 36, Item::number),
                    Column.label(
                            "Provider",
                            "支付渠道",
                            item -> item.provider() == null
                                    ? Words.NONE
                                    : item.provider().title()),
                    Column.text("Store", "门店编号", 14, Item::store),
                    Column.currency(),
                    Column.money("Amount", "交易金额", Item::amount),
                    Column.money("Fee", "手续费", Item::fee),
                    Column.money("Net", "结算金额", Item::net),
                    Column.money("Coupon taken off", "已扣商家优惠", Item::coupon).only(item -> item.movedAt() != null)));

    private static final Table<Line> DAY_TABLE = new Table<>(
            TABLE.title(),
            Stream.concat(
                            Stream.<Column<Line>>of(
                                    Column.count(
                                            "Merchant",
                                            "商户编号",
                                            line -> line.merchant().value()),
                                    Column.text("Settlement", "结算单号", 30, Line::settlement)),
                            TABLE.columns().stream().map(column -> column.of(Line::item)))
                    .toList());

    public Page<Item> page(MerchantId merchant, String id, @Nullable String cursor, int limit) {
        statements.get(merchant, id);
        String after = requireNonNullElse(cursor, "");
        return Page.of(
                snapshots.read(handle -> items(handle, BY_NUMBER, merchant, id, after, limit + 1L)
                        .toList()),
                limit,
                Item::number);
    }

    public Download file(MerchantId merchant, String id, Download.Form form) {
        Statement whole = statements.get(merchant, id);
        String name = "settlement-" + whole.date() + "-" + id;
        List<Statement> carried =
                whole.arrangement() == Arrangement.DIRECT ? List.of() : statements.carriedInto(merchant, id);
        Function<Handle, Stream<Item>> rows = handle -> Stream.concat(
                items(handle, BY_LOT, merchant, id, "", whole.items()),
                Stream.concat(
                        carried.stream().map(earlier -> closing(Kind.CARRIED_IN, earlier, 0)),
                        Stream.of(closing(Kind.TOTAL, whole, whole.fees()))));
        return whole.items() <= FEW_ITEMS
                ? Download.of(
                        name,
                        TABLE,
                        form,
                        database.with(handle -> rows.apply(handle).toList()))
                : snapshots.read(handle -> Download.spooled(name, TABLE, form, rows.apply(handle)));
    }

    /**
     * Every merchant's settlements that were made on one day. Their own dates would not do, since more of an old date can
     * be made at any time. With no totals among them, the rows add up to those settlements' nets.
     */
    public Download fileOfDay(LocalDate day, Instant now, Download.Form form) {
        String name = "settlements-made-" + day + (day.isBefore(Beijing.date(now)) ? "" : "-so-far");
        return snapshots.read(handle -> {
            List<Line> carried = Statements.carriedIntoDay(
                    handle,
                    day,
                    (merchant, earlier) -> new Line(
                            merchant, requireNonNull(earlier.carriedTo()), closing(Kind.CARRIED_IN, earlier, 0)));
            Stream<Line> items = handle
                    .createQuery(OF_DAY)
                    .bind("start", Beijing.start(day))
                    .bind("after", "")
                    .bind("limit", Long.MAX_VALUE)
                    .map(Row.mapper(row -> new Line(row.merchant(), row.text("settlement_id"), read(row))))
                    .stream();
            return Download.spooled(name, DAY_TABLE, form, Stream.concat(items, carried.stream()));
        });
    }

    private static Item closing(Kind kind, Statement of, long fee) {
        return new Item(
                kind,
                of.id(),
                null,
                null,
                of.provider(),
                null,
                of.date(),
                null,
                0,
                of.net() + fee,
                fee,
                of.net(),
                of.currency());
    }

    private static Stream<Item> items(
            Handle handle, String sql, MerchantId merchant, String id, String after, long limit) {
        return handle
                .createQuery(sql)
                .bind("merchant", merchant.value())
                .bind("id", id)
                .bind("after", after)
                .bind("limit", limit)
                .map(Row.mapper(StatementItems::read))
                .stream();
    }

    private static Item read(Row row) throws SQLException {
        long amount = row.number("amount");
        long fee = row.number("fee");
        return new Item(
                row.constant("kind", Kind.class),
                row.text("source"),
                row.textOrNull("order_no"),
                row.textOrNull("refund_no"),
                Provider.named(row.text("provider")),
                row.textOrNull("store"),
                row.date("bill_date"),
                row.time("moved_at"),
                row.number("coupon"),
                amount,
                fee,
                amount - fee,
                row.text("currency"));
    }

    private static Words words(Kind kind) {
        return switch (kind) {
            case PAYMENT -> new Words("Payment", "收款");
            case REFUND -> new Words("Refund", "退款");
            case CORRECTION -> new Words("Correction", "差错调整");
            case CARRIED_IN -> new Words("Carried in", "上期结转");
            case TOTAL -> Words.TOTAL;
        };
    }
}
