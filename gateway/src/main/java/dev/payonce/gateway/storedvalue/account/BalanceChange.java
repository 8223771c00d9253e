package dev.payonce.gateway.storedvalue.account;

import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Names;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One change to an account's money, to be added to a {@link Change} that has a guard of its own. It commits with its
 * ledger entry and its line in the statement.
 *
 * <p>A take or a hold is first put to {@link Account#declines}. If the account has changed since and would now decline,
 * the whole change loses, as if it had lost its guard: read and decide again. A credit, a capture or a release never
 * loses, whatever the account's status.
 *
 * <p>Every {@code reference} is the number that the merchant knows the cause by, such as an {@code order_no}.
 */
public final class BalanceChange {
    // A batch updates each account once, and in key order, so that nodes never wait for each other in a circle. Its
    // lines put what frees money first, so none shows less available than the account has at the end. A line for an
    // account that does not exist in that currency has no number, and the table refuses it.
    private static final Bulk<BalanceChange> APPLY = Bulk.of(BalanceChange.class)
            .bigint("merchant_id", m -> m.account.merchant())
            .text("account_no", m -> m.account.accountNo())
            .text("currency", m -> m.cause.amount().currency())
            .text("subject", m -> m.cause.subject())
            .text("kind", m -> m.cause.kind())
            .text("reference", m -> m.cause.reference())
            .text("note", m -> m.note)
            .time("posted_at", m -> m.cause.at())
            .with("day", "date", m -> m.isPurchase() ? Beijing.date(m.cause.at()) : null)
            .bigint("amount", m -> m.amount)
            .bigint("bonus_change", m -> m.bonusChange)
            .bigint("held_change", m -> m.heldChange)
            .bigint("payment", m -> m.isPurchase() ? m.cause.amount().minor() : 0)
            .with("needs_standing", "boolean", m -> m.draw != null && m.draw.needsStanding())
            .with("needs_balance", "boolean", m -> m.draw != null && m.draw.needsBalance())
            .sql("""
                    WITH m AS (
                        SELECT *, greatest(amount - bonus_change, 0) AS paid_in, greatest(bonus_change - amount, 0) AS paid_out
                        FROM :rows),
                    moved AS (
                        UPDATE account a SET paid_in = a.paid_in + t.paid_in, paid_out = a.paid_out + t.paid_out,
                            bonus = a.bonus + t.bonus, held = a.held + t.held, lines = a.lines + t.lines,
                            spent_on = greatest(a.spent_on, t.day),
                            spent = CASE WHEN t.day > a.spent_on THEN 0 ELSE a.spent END + t.spent,
                            largest_payment = t.largest, needs_standing = t.standing, needs_balance = t.balance
                        FROM (
                            SELECT merchant_id, account_no, currency, count(*) AS lines, sum(paid_in)::bigint AS paid_in,
                                sum(paid_out)::bigint AS paid_out, sum(bonus_change)::bigint AS bonus,
                                sum(held_change)::bigint AS held, max(day) AS day,
                                sum(payment)::bigint AS spent, max(payment) AS largest,
                                bool_or(needs_standing) AS standing, bool_or(needs_balance) AS balance
                            FROM m GROUP BY 1, 2, 3 ORDER BY merchant_id, account_no COLLATE "C") t
                        WHERE a.merchant_id = t.merchant_id AND a.account_no = t.account_no AND a.currency = t.currency
                        RETURNING a.merchant_id, a.account_no, a.currency, a.lines - t.lines AS lines,
                            a.paid_in - t.paid_in AS paid_in, a.paid_out - t.paid_out AS paid_out,
                            a.bonus - t.bonus AS bonus, a.held - t.held AS held)
                    INSERT INTO account_line (merchant_id, account_no, line, subject, kind, reference, note, amount,
                        bonus_change, held_change, paid_in, paid_out, bonus, held, posted_at)
                    SELECT * FROM (
                        SELECT merchant_id, account_no, first_value(lines) OVER w + row_number() OVER w - 1, subject,
                            kind, reference, note, amount, bonus_change, held_change, sum(paid_in) OVER w,
                            sum(paid_out) OVER w, sum(bonus_change) OVER w, sum(held_change) OVER w, posted_at
                        FROM (
                            SELECT merchant_id, account_no, currency, lines, NULL AS subject, NULL AS kind,
                                NULL AS reference, NULL AS note, NULL AS amount, bonus AS bonus_change,
                                held AS held_change, paid_in, paid_out, NULL AS posted_at FROM moved
                            UNION ALL SELECT merchant_id, account_no, currency, NULL, subject, kind, reference, note, amount,
                                bonus_change, held_change, paid_in, paid_out, posted_at FROM m) opening_and_lines
                        WINDOW w AS (PARTITION BY merchant_id, account_no, currency
                            ORDER BY amount < held_change NULLS FIRST, posted_at, bonus_change <> 0 ROWS UNBOUNDED PRECEDING)) running
                    WHERE subject IS NOT NULL""")
            .runLast();

    private record Cause(
            String subject,
            String kind,
            String reference,
            Money amount,
            Instant at,
            @Nullable Entry entry) {}

    private final AccountId account;
    private final Cause cause;
    private final long amount;
    private final long bonusChange;
    private final long heldChange;
    private final @Nullable DebitKind draw;
    private final @Nullable String note;

    private BalanceChange(AccountId account, Cause cause, long amount, long heldChange, @Nullable DebitKind draw) {
        this(account, cause, amount, 0, heldChange, draw, null);
    }

    private BalanceChange(
            AccountId account,
            Cause cause,
            long amount,
            long bonusChange,
            long heldChange,
            @Nullable DebitKind draw,
            @Nullable String note) {
        this.account = account;
        this.cause = cause;
        this.amount = amount;
        this.bonusChange = bonusChange;
        this.heldChange = heldChange;
        this.draw = draw;
        this.note = note;
    }

    /** Adds the amount of an entry that credits the pool. It restores credit first. */
    public static BalanceChange credit(AccountId account, Entry entry, String reference) {
        return new BalanceChange(
                account, causeOf(entry, reference), entry.amount().minor(), 0, null);
    }

    /** Takes the amount of an entry that debits the pool: from the balance first, and then from credit. */
    public static BalanceChange take(AccountId account, DebitKind draw, Entry entry, String reference) {
        return new BalanceChange(
                account, causeOf(entry, reference), -entry.amount().minor(), 0, draw);
    }

    /** Takes the amount of an entry that debits the pool from the bonus alone, whatever the account's status. */
    static BalanceChange takeBonus(AccountId account, Entry entry, String reference) {
        long amount = entry.amount().minor();
        return new BalanceChange(account, causeOf(entry, reference), -amount, 0, null).withBonus(amount);
    }

    /**
     * Sets money aside. It stays the holder's, so the ledger has no entry.
     *
     * @param subject names the hold as the ledger would, such as {@code transfer/T1}
     */
    public static BalanceChange hold(
            AccountId account, DebitKind draw, Money amount, String subject, String reference, Instant now) {
        return new BalanceChange(
                account, new Cause(subject, "hold", reference, amount, now, null), 0, amount.minor(), draw);
    }

    /**
     * Takes the amount of an entry that debits the pool out of money that is held. The caller's own guard
     * must see to it that no held money is captured or released twice.
     *
     * @param freed how much stops being held: the entry's amount, and any remainder that is released with it
     */
    public static BalanceChange capture(AccountId account, Entry entry, long freed, String reference) {
        if (freed < entry.amount().minor()) {
            throw new IllegalArgumentException("A capture of " + entry.amount() + " exceeds the hold of " + freed);
        }
        return captureWithLoan(account, entry, freed, reference);
    }

    /** As {@link #capture}, in a change that also credits the account with whatever the amount exceeds {@code freed} by. */
    public static BalanceChange captureWithLoan(AccountId account, Entry entry, long freed, String reference) {
        return new BalanceChange(
                account, causeOf(entry, reference), -entry.amount().minor(), -freed, null);
    }

    /** Makes held money available again. */
    public static BalanceChange release(
            AccountId account, Money amount, String subject, String reference, Instant now) {
        var cause = new Cause(subject, "release", reference, amount, now, null);
        return new BalanceChange(account, cause, 0, -amount.minor(), null);
    }

    /** The same, with words for the holder to read in the statement. */
    public BalanceChange noted(@Nullable String note) {
        return new BalanceChange(account, cause, amount, bonusChange, heldChange, draw, note);
    }

    /** The same, with this much of its amount going to the bonus, or coming from it. */
    public BalanceChange withBonus(long part) {
        return new BalanceChange(account, cause, amount, Long.signum(amount) * part, heldChange, draw, note);
    }

    /** Adds this and its entry, and returns the change. */
    public Change addTo(Change change) {
        if (cause.entry() != null) {
            cause.entry().post(change);
        }
        return addBesideEntry(change);
    }

    /** As {@link #addTo}, for a change that posts the entry itself, as a payment's does. */
    public Change addBesideEntry(Change change) {
        change.add(APPLY, this);
        return draw == null && bonusChange >= 0 ? change : change.drawsOn(account);
    }

    private boolean isPurchase() {
        return draw != null && draw.isPurchase();
    }

    private static Cause causeOf(Entry entry, String reference) {
        return new Cause(entry.subject(), Names.of(entry.kind()), reference, entry.amount(), entry.postedAt(), entry);
    }
}
