package dev.payonce.gateway.storedvalue.account;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Rule;
import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.core.webhook.EventType;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.OptimisticRetry;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Currency;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens, freezes and closes accounts, and sets their limits. */
public final class Accounts {
    public static final String LIMITS_RULE = "account-limits";

    private final AccountTable table;
    private final Commits commits;
    private final Changes changes;
    private final AccountEvents events;
    private final InstantSource clock;

    public Accounts(AccountTable table, Commits commits, Changes changes, AccountEvents events, InstantSource clock) {
        this.table = table;
        this.commits = commits;
        this.changes = changes;
        this.events = events;
        this.clock = clock;
        changes.restorable(
                LIMITS_RULE,
                Account.Limits.class,
                (author, rule, limits) ->
                        setLimits(author, new AccountId(rule.owner(), rule.part(0)), requireNonNull(limits)));
    }

    /** A repeat is compared with the limits that the account was opened with, whatever they have become. */
    public Created<Account> open(AccountId id, Currency currency, Account.Limits limits) {
        boolean opened = commits.commit(AccountTable.insert(Account.opened(id, currency, limits, clock.instant())));
        Account account = table.get(id);
        if (!opened) {
            Account.Limits first = table.firstLimits(id);
            Refusal.unlessSame("currency", account.currency(), currency);
            Refusal.unlessSame("credit_limit", first.credit(), limits.credit());
            Refusal.unlessSame("payment_limit", orNone(first.payment()), orNone(limits.payment()));
            Refusal.unlessSame("daily_limit", orNone(first.daily()), orNone(limits.daily()));
        }
        return new Created<>(account, !opened);
    }

    /** Once this returns, nothing more is spent or held, and no transfer is sent. Money still comes in, and holds still end. */
    public Account freeze(AccountId id) {
        return switchTo(id, Account.Status.FROZEN, AccountEvents.FROZEN);
    }

    /** An account that is overdue stays so. */
    public Account unfreeze(AccountId id) {
        return switchTo(id, Account.Status.ACTIVE, AccountEvents.UNFROZEN);
    }

    /**
     * Closes the account for good.
     *
     * @param handBack what the merchant gives the holder, which must be the whole balance
     * @param requireNoOtherDebt refuses if the account owes anything but credit. Once closed, it could not repay
     */
    public Created<Account> close(AccountId id, long handBack, Consumer<AccountId> requireNoOtherDebt) {
        return OptimisticRetry.untilWon(() -> {
            Account account = table.get(id);
            if (account.status() == Account.Status.CLOSED) {
                Refusal.unlessSame("hand_back", requireNonNull(account.handedBack()), handBack);
                return Optional.of(new Created<>(account, true));
            }
            requireOnlyLeft(account, handBack);
            requireNoOtherDebt.accept(id);
            Instant now = clock.instant();
            Change change = step(account, Account.Status.CLOSED, AccountEvents.CLOSED, now);
            String subject = "account/" + id.accountNo();
            if (handBack > 0) {
                Entry entry = account.entry(Entry.Kind.HANDED_BACK, subject, handBack, now);
                BalanceChange.take(id, DebitKind.RETURN, entry, id.accountNo()).addTo(change);
            }
            Bonuses.forfeit(change, account, handBack, subject, id.accountNo(), now);
            return commits.commit(change, new Created<>(account.become(Account.Status.CLOSED), false));
        });
    }

    /** Replaces all three limits. Credit that is used or held cannot be taken away. */
    public Account setLimits(Author author, AccountId id, Account.Limits limits) {
        return changes.apply(author, limitsRule(id), edit -> {
            Account account = AccountTable.lock(edit.handle(), id);
            account.requireOpen();
            long drawn = account.held() - account.net();
            if (limits.credit() < drawn) {
                throw AccountProblems.CREDIT_IN_USE.refuse(
                        "credit_limit is less than the " + drawn + " that is used or held.");
            }
            AccountTable.setLimits(edit.handle(), id, limits);
            edit.recordFields(account.limits(), limits);
            return AccountTable.lock(edit.handle(), id);
        });
    }

    /** The id of the latest change to the account's limits, or 0. */
    public long limitsVersion(AccountId id) {
        return changes.version(limitsRule(id));
    }

    private static Rule limitsRule(AccountId id) {
        return Rule.of(id.merchant(), LIMITS_RULE, id.accountNo());
    }

    private Account switchTo(AccountId id, Account.Status status, EventType<AccountView> event) {
        return OptimisticRetry.untilWon(() -> {
            Account account = table.get(id);
            account.requireOpen();
            boolean done = account.status() == status || commits.commit(step(account, status, event, clock.instant()));
            return done ? Optional.of(account.become(status)) : Optional.empty();
        });
    }

    private Change step(Account account, Account.Status status, EventType<AccountView> event, Instant now) {
        Account after = account.become(status);
        return events.announce(
                AccountTable.setStatus(account, after), account.id(), event, now, AccountView.of(after, now));
    }

    private static void requireOnlyLeft(Account account, long handBack) {
        if (account.held() > 0) {
            throw AccountProblems.MONEY_HELD.refuse(
                    "The account has " + account.held() + " held. Close it once that has ended.");
        }
        if (account.creditUsed() > 0) {
            throw AccountProblems.CREDIT_IN_USE.refuse(
                    "The account owes " + account.creditUsed() + ". Close it once that is repaid.");
        }
        if (account.balance() != handBack) {
            throw AccountProblems.BALANCE_DIFFERS.refuse(
                    "hand_back", "hand_back must be the whole balance, which is " + account.balance() + ".");
        }
    }

    private static Object orNone(@Nullable Long limit) {
        return limit == null ? "none" : limit;
    }
}
