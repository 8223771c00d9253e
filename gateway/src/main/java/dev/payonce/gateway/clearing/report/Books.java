package dev.payonce.gateway.clearing.report;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.ledger.HourSums;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Snapshots;
import dev.payonce.gateway.infra.database.SqlFile;
import dev.payonce.gateway.infra.file.Column;
import dev.payonce.gateway.infra.file.Download;
import dev.payonce.gateway.infra.file.InCurrency;
import dev.payonce.gateway.infra.file.Table;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Words;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.HandleCallback;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** The trial balance and the accounts' statements, summed from the ledger. A balance is debits less credits. */
public record Books(Database database, Snapshots snapshots) {

    /**
     * An account's totals, or a currency's, in minor units.
     *
     * @param account The account's name. Null on a currency's total.
     * @param currency The currency of the amounts.
     * @param debits The sum of the entries that debit it.
     * @param credits The sum of the entries that credit it.
     * @param balance `debits` - `credits`.
     */
    @SchemaName(value = "AccountBalance", page = "TrialBalance")
    public record Balance(@Nullable String account, String currency, long debits, long credits, long balance)
            implements InCurrency {}

    /**
     * One entry in an account's statement. Amounts are in minor units.
     *
     * @param position Counts the account's entries from 1.
     * @param postedAt When the entry was posted.
     * @param subject What caused it: a movement's number, or a type and an id, such as `bill/7`.
     * @param kind Why the money moved, such as `payment` or `provider_fee`.
     * @param reference The caller's own number behind that movement, such as its `order_no`. Null for other subjects.
     * @param otherAccount The account on the entry's other side.
     * @param currency The currency of the amounts.
     * @param debit What it debits to this account, or 0.
     * @param credit What it credits to this account, or 0.
     * @param balance The account's debits less its credits, after this entry.
     */
    public record Posting(
            long position,
            Instant postedAt,
            String subject,
            String kind,
            @Nullable String reference,
            String otherAccount,
            String currency,
            long debit,
            long credit,
            long balance)
            implements InCurrency {}

    /** {@code from} is inclusive and {@code to} is not. */
    public record Span(String account, Instant from, Instant to) {}

    /** Where a page of a statement ended. It prints as a cursor. */
    private record Bookmark(Instant postedAt, long position) {
        static Bookmark parse(@Nullable String cursor) {
            String[] parts = requireNonNullElse(cursor, "0-0").split("-", 2);
            return new Bookmark(Instant.ofEpochMilli(Long.parseLong(parts[0])), Long.parseLong(parts[1]));
        }

        @Override
        public String toString() {
            return postedAt.toEpochMilli() + "-" + position;
        }
    }

    public static final String CURSOR = "[0-9]{1,14}-[0-9]{1,18}";

    private static final long WHOLE = Long.MAX_VALUE / 2;

    private static final Table<Balance> BALANCES = new Table<>(
            new Words("Trial balance", "试算平衡表"),
            List.of(
                    new Column<>(
                            new Words("Account", "科目"),
                            40,
                            line -> line.account() == null
                                    ? new Column.Cell.Label(Words.TOTAL)
                                    : new Column.Cell.Text(line.account())),
                    Column.currency(),
                    Column.money("Debits", "借方发生额", Balance::debits),
                    Column.money("Credits", "贷方发生额", Balance::credits),
                    Column.money("Debit balance", "借方余额", Balance::balance)));

    private static final Table<Posting> POSTINGS = new Table<>(
            new Words("Account statement", "明细账"),
            List.of(
                    Column.time(Posting::postedAt),
                    Column.text("Number", "流水号", 42, Posting::subject),
                    Column.text("Kind", "摘要", 20, Posting::kind),
                    Column.text("Reference", "业务单号", 32, Posting::reference),
                    Column.text("Other account", "对方科目", 36, Posting::otherAccount),
                    Column.currency(),
                    Column.money("Debit", "借方", Posting::debit),
                    Column.money("Credit", "贷方", Posting::credit),
                    Column.money("Debit balance", "借方余额", Posting::balance)));

    public List<Balance> trialBalance(MerchantId merchant, Instant to) {
        return read(
                merchant,
                handle -> query(handle, "trial-balance", merchant)
                        .bind("to", to)
                        .map(Row.mapper(row -> row.with("balance", row.number("debits") - row.number("credits"))
                                .as(Balance.class)))
                        .list());
    }

    public Download trialBalanceFile(MerchantId merchant, Instant to, Download.Form form) {
        return Download.of("trial-balance", BALANCES, form, trialBalance(merchant, to));
    }

    /** A {@code cursor} must match {@link #CURSOR}. */
    public Page<Posting> statement(MerchantId merchant, Span span, @Nullable String cursor, int limit) {
        Bookmark after = Bookmark.parse(cursor);
        var rest = new Span(
                span.account(), after.postedAt().isAfter(span.from()) ? after.postedAt() : span.from(), span.to());
        List<Posting> postings = read(
                merchant,
                handle -> postings(handle, merchant, rest, after.position(), limit + 1L)
                        .toList());
        return Page.of(postings, limit, posting -> new Bookmark(posting.postedAt(), posting.position()).toString());
    }

    public Download statementFile(MerchantId merchant, Span span, Download.Form form) {
        return read(
                merchant,
                handle -> Download.spooled(
                        "account-statement", POSTINGS, form, postings(handle, merchant, span, 0, WHOLE)));
    }

    private <T> T read(MerchantId merchant, HandleCallback<T, RuntimeException> report) {
        HourSums.bringForward(database, List.of(merchant));
        return snapshots.read(report);
    }

    private static Query query(Handle handle, String file, MerchantId merchant) {
        return handle.createQuery(SqlFile.of(Books.class, file))
                .define("sums_before_from", HourSums.before(":from"))
                .define("sums_before_to", HourSums.before(":to"))
                .define("sides", SqlFile.of(Books.class, "sides"))
                .bind("merchant", merchant.value());
    }

    private static Stream<Posting> postings(Handle handle, MerchantId merchant, Span span, long after, long limit) {
        return query(handle, "postings", merchant)
                .bindMethods(span)
                .bind("after", after)
                .bind("limit", limit)
                .map(Row.mapper(row -> new Posting(
                        row.number("position"),
                        row.time("posted_at"),
                        row.text("subject"),
                        row.text("kind"),
                        row.textOrNull("reference"),
                        row.text("other_account"),
                        row.text("currency"),
                        row.number("debited"),
                        row.number("credited"),
                        row.number("balance"))))
                .stream();
    }
}
