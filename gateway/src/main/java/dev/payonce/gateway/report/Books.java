package dev.payonce.gateway.report;

import dev.payonce.gateway.database.Row;
import dev.payonce.gateway.value.MerchantId;
import dev.payonce.gateway.value.Page;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The trial balance and the accounts' statements, summed from the ledger. A balance is debits less credits. */
public record Books(Snapshots snapshots) {
    /** An account's totals, or with no account, a currency's. */
    public record Balance(@Nullable String account, String currency, long debits, long credits, long balance)
            implements InCurrency {}

    /** {@code position} counts the account's entries from 1, and {@code balance} is the account's after this one. */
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

    private static final String SIDES = """
            ledger_entry, LATERAL (VALUES (debit, credit, amount, 0), (credit, debit, 0, amount))
                side (account, other_account, debited, credited)
            WHERE merchant_id = :merchant AND posted_at < :to""";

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
        return snapshots.read(handle -> handle.createQuery("""
                        SELECT currency, account, sum(debited) AS debits, sum(credited) AS credits FROM %s
                        GROUP BY currency, ROLLUP (account) ORDER BY currency, account COLLATE "C\"""".formatted(SIDES))
                .bind("merchant", merchant.value())
                .bind("to", to)
                .map(Row.mapper(row -> new Balance(
                        row.textOrNull("account"),
                        row.text("currency"),
                        row.number("debits"),
                        row.number("credits"),
                        row.number("debits") - row.number("credits"))))
                .list());
    }

    public Download trialBalanceFile(MerchantId merchant, Instant to, Download.Form form) {
        return Download.of("trial-balance", BALANCES, form, trialBalance(merchant, to).stream());
    }

    public Page<Posting> statement(MerchantId merchant, Span span, long after, int limit) {
        List<Posting> postings = snapshots.read(
                handle -> postings(handle, merchant, span, after, limit + 1L).toList());
        return Page.of(postings, limit, posting -> Long.toString(posting.position()));
    }

    public Download statementFile(MerchantId merchant, Span span, Download.Form form) {
        return snapshots.read(handle ->
                Download.of("account-statement", POSTINGS, form, postings(handle, merchant, span, 0, Long.MAX_VALUE)));
    }

    private static Stream<Posting> postings(Handle handle, MerchantId merchant, Span span, long after, long limit) {
        return handle
                .createQuery("""
                        SELECT *, (SELECT reference FROM instruction WHERE merchant_id = :merchant AND no = subject)
                        FROM (
                            SELECT posted_at, subject, kind, other_account, currency, debited, credited,
                                row_number() OVER (ORDER BY posted_at, subject, kind) AS position,
                                sum(debited - credited) OVER (PARTITION BY currency ORDER BY posted_at, subject, kind) AS balance
                            FROM %s AND account = :account) posting
                        WHERE posted_at >= :from AND position > :after ORDER BY position LIMIT :limit""".formatted(SIDES))
                .bind("merchant", merchant.value())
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
