package dev.payonce.gateway.storedvalue.account;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** How credit statements are drawn up from an account's lines, and stored. */
public record CreditStatements(Database database) {
    private static final String SELECT = """
            SELECT s.*, a.currency, a.paid_in - s.repaid_by + s.opening + s.paid_out - s.paid_in AS repaid
            FROM credit_statement s JOIN account a USING (merchant_id, account_no)
            """;

    private static final String LAST_LINE_BEFORE = """
            SELECT line, paid_in, paid_out FROM account_line l
            WHERE l.merchant_id = a.merchant_id AND l.account_no = a.account_no AND l.posted_at < %s
            ORDER BY line DESC LIMIT 1""";

    // The subjects of an account's statements all sort below its number followed by '0'.
    private static final String UNISSUED =
            """
            SELECT a.merchant_id, a.account_no, a.currency, CAST(:month AS text) AS month, closing.line AS last_line,
                coalesce(opening.paid_out - opening.paid_in, 0) AS opening,
                closing.paid_in - coalesce(opening.paid_in, 0) AS paid_in,
                closing.paid_out - coalesce(opening.paid_out, 0) AS paid_out, a.paid_in - closing.paid_in AS repaid,
                CAST(:issuedOn AS date) AS issued_on, CAST(:dueOn AS date) AS due_on, false AS fell_due
            FROM account a JOIN LATERAL (%s) closing ON closing.paid_out > closing.paid_in
            LEFT JOIN LATERAL (%s) opening ON true
            WHERE a.merchant_id = :merchant AND a.credit_limit > 0 AND NOT EXISTS (
                SELECT FROM credit_statement s WHERE s.merchant_id = a.merchant_id AND s.subject >= a.account_no || '/' || :month AND s.subject < a.account_no || '0')
            """.formatted(LAST_LINE_BEFORE.formatted(":end"), LAST_LINE_BEFORE.formatted(":start"));

    private static final Bulk.Columns<CreditStatement> KEY = Bulk.of(CreditStatement.class)
            .bigint("merchant_id", s -> s.account().merchant())
            .text("subject", s -> subject(s.account(), s.month()));

    private static final Bulk<CreditStatement> INSERT = KEY.text(
                    "account_no", s -> s.account().accountNo())
            .text("month", CreditStatement::month)
            .bigint("last_line", CreditStatement::lastLine)
            .bigint("opening", CreditStatement::opening)
            .bigint("paid_in", CreditStatement::paidIn)
            .bigint("paid_out", CreditStatement::paidOut)
            .with("issued_on", "date", CreditStatement::issuedOn)
            .with("due_on", "date", CreditStatement::dueOn)
            .sql("""
                    INSERT INTO credit_statement (merchant_id, subject, account_no, month, last_line, opening, paid_in,
                        paid_out, issued_on, due_on, repaid_by)
                    SELECT r.*, l.paid_out FROM (SELECT * FROM :rows) r JOIN account_line l
                        ON l.merchant_id = r.merchant_id AND l.account_no = r.account_no AND l.line = r.last_line
                    ON CONFLICT DO NOTHING RETURNING merchant_id, subject""");

    // The expression keeps the planner on the primary key.
    private static final Bulk<CreditStatement> PASS_DUE_DATE = KEY.sql("""
            UPDATE credit_statement s SET fell_due = true FROM :rows
            WHERE s.merchant_id = r.merchant_id AND s.subject = r.subject AND s.fell_due::int = 0
            RETURNING s.merchant_id, s.subject""");

    private static final Bulk<CreditStatement> CALL_IN =
            KEY.sql("""
            UPDATE account a SET fallen_due = greatest(a.fallen_due, due.repaid_by), %s FROM (
                SELECT s.merchant_id, s.account_no, max(s.repaid_by) AS repaid_by
                FROM :rows JOIN credit_statement s ON s.merchant_id = r.merchant_id AND s.subject = r.subject
                GROUP BY 1, 2 ORDER BY 1, 2) due
            WHERE a.merchant_id = due.merchant_id AND a.account_no = due.account_no""".formatted(AccountTable.ASKS_NOTHING)).runLast();

    public CreditStatement get(AccountId id, YearMonth month) {
        return database.select(SELECT + "WHERE s.merchant_id = ? AND s.subject = ?", id.merchant(), subject(id, month))
                .find(Row.into(CreditStatement.class))
                .orElseThrow(() -> Refusal.notFound("credit statement of that account for that month"));
    }

    /** Newest first. The cursor is a month. */
    public Page<CreditStatement> list(AccountId id, @Nullable String cursor, int limit) {
        return database.select(
                        SELECT + "WHERE s.merchant_id = ? AND s.subject > ? AND s.subject < ? ORDER BY s.subject DESC",
                        id.merchant(),
                        subject(id, ""),
                        subject(id, requireNonNullElse(cursor, "~")))
                .page(
                        limit,
                        Row.into(CreditStatement.class),
                        statement -> statement.month().toString());
    }

    /** One for each account that was in debt when the month ended, and has no statement for it or for a later one. */
    static Stream<CreditStatement> unissued(
            Handle handle, MerchantId merchant, YearMonth month, LocalDate issuedOn, LocalDate dueOn) {
        return handle
                .createQuery(UNISSUED)
                .bind("merchant", merchant.value())
                .bind("month", month.toString())
                .bind("start", startOf(month))
                .bind("end", startOf(month.plusMonths(1)))
                .bind("issuedOn", issuedOn)
                .bind("dueOn", dueOn)
                .map(Row.mapper(Row.into(CreditStatement.class)))
                .stream();
    }

    /** Those that were due before {@code date} and have not been called in. */
    static Stream<CreditStatement> fallingDue(Handle handle, MerchantId merchant, LocalDate date) {
        return handle
                .select(SELECT + "WHERE s.merchant_id = ? AND NOT s.fell_due AND s.due_on < ?", merchant.value(), date)
                .map(Row.mapper(Row.into(CreditStatement.class)))
                .stream();
    }

    /** Loses to a statement of the same account and month. */
    static Change issue(CreditStatement statement) {
        return Change.guardedBy(INSERT, statement);
    }

    /** Happens once. From then on the account is frozen for as long as any of the statement is left. */
    static Change callIn(CreditStatement statement) {
        return Change.guardedBy(PASS_DUE_DATE, statement).add(CALL_IN, statement);
    }

    private static Instant startOf(YearMonth month) {
        return Beijing.start(month.atDay(1));
    }

    private static String subject(AccountId id, Object month) {
        return id.accountNo() + "/" + month;
    }
}
