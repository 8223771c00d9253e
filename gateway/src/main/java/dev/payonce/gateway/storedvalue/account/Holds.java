package dev.payonce.gateway.storedvalue.account;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.webhook.EventType;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.OptimisticRetry;
import dev.payonce.gateway.infra.job.Job;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Places holds and ends them. Of any captures, releases and expiries of one hold, exactly one takes effect. */
public final class Holds {
    private static final String EXPIRY = "hold-expiry";
    private static final Duration DEFAULT_LIFE = Duration.ofDays(7);
    private static final Duration LONGEST_LIFE = Duration.ofDays(90);

    /**
     * Money to be set aside in an account.
     *
     * @param holdNo Your own number for the hold. It is the idempotency key.
     * @param accountNo The account to hold the money in.
     * @param amount How much to set aside, in minor units.
     * @param expiresAt When the hold runs out: within 90 days, and by default in 7.
     * @param note A text that the account's statement shows with the hold.
     */
    @SchemaName("HoldRequest")
    record Request(
            @BusinessNumber String holdNo,
            @BusinessNumber String accountNo,
            @Amount long amount,
            @Nullable Instant expiresAt,

            @TextLine(StatementLines.MAX_NOTE_CHARS) @Nullable
            String note) {}

    private final HoldTable table;
    private final AccountTable accounts;
    private final Commits commits;
    private final AccountEvents events;
    private final JobQueue jobs;
    private final InstantSource clock;

    public Holds(
            Database database,
            AccountTable accounts,
            Commits commits,
            AccountEvents events,
            JobQueue jobs,
            InstantSource clock) {
        table = new HoldTable(database);
        this.accounts = accounts;
        this.commits = commits;
        this.events = events;
        this.jobs = jobs;
        this.clock = clock;
        jobs.handle(EXPIRY, this::expire);
    }

    /** A hold is judged as a payment is: it may use credit, and it counts towards the limits. */
    Created<Hold> place(MerchantId merchant, Request request) {
        return OptimisticRetry.untilWon(() -> {
            // The account is read first, so a copy of this request that has emptied it is then found as a repeat.
            Optional<Account> account = accounts.find(new AccountId(merchant, request.accountNo()));
            Hold known = table.find(merchant, request.holdNo()).orElse(null);
            if (known == null) {
                Hold hold = draft(request, account.orElseThrow(AccountTable::missing));
                return store(hold) ? Optional.of(new Created<>(hold, false)) : Optional.empty();
            }
            Refusal.unlessSame("account_no", known.account().accountNo(), request.accountNo());
            Refusal.unlessSame("amount", known.amount().minor(), request.amount());
            Refusal.unlessSame(
                    "expires_at", known.expiresAt(), requireNonNullElse(request.expiresAt(), known.expiresAt()));
            return Optional.of(new Created<>(known, true));
        });
    }

    /** Takes {@code amount}, or with null all of the hold, and releases the rest. */
    Created<Hold> capture(MerchantId merchant, String holdNo, @Nullable Long amount) {
        Hold hold = get(merchant, holdNo);
        long capture = requireNonNullElse(amount, hold.amount().minor());
        if (capture > hold.amount().minor()) {
            throw AccountProblems.EXCEEDS_HOLD.refuse(
                    "amount", "amount is more than the hold's " + hold.amount().minor() + ".");
        }
        Created<Hold> ended = end(hold, Hold.Status.CAPTURED, capture);
        if (ended.resource().status() != Hold.Status.CAPTURED) {
            throw endedOtherwise(ended.resource());
        }
        Refusal.unlessSame("amount", ended.resource().captured(), capture);
        return ended;
    }

    /** A hold that has expired is as good as released. */
    Created<Hold> release(MerchantId merchant, String holdNo) {
        Created<Hold> ended = end(get(merchant, holdNo), Hold.Status.RELEASED, 0);
        if (ended.resource().status() == Hold.Status.CAPTURED) {
            throw endedOtherwise(ended.resource());
        }
        return ended;
    }

    Hold get(MerchantId merchant, String holdNo) {
        return table.find(merchant, holdNo).orElseThrow(() -> Refusal.notFound("hold with that hold_no"));
    }

    /** Newest first. */
    Page<Hold> list(MerchantId merchant, @Nullable String accountNo, long before, int limit) {
        return table.list(merchant, accountNo, before, limit);
    }

    private Hold draft(Request request, Account account) {
        Instant now = clock.instant();
        Instant expiresAt = requireNonNullElse(request.expiresAt(), now.plus(DEFAULT_LIFE));
        if (!expiresAt.isAfter(now) || expiresAt.isAfter(now.plus(LONGEST_LIFE))) {
            throw Refusal.invalid("expires_at", "must be within the next " + LONGEST_LIFE.toDays() + " days");
        }
        account.requireAllows(DebitKind.HOLD, request.amount(), now);
        var amount = new Money(request.amount(), account.currency());
        return new Hold(
                account.id(), request.holdNo(), amount, request.note(), now, expiresAt, Hold.Status.HELD, 0, null);
    }

    private void expire(Job job) {
        Hold hold = get(job.merchant(), job.argument(0));
        Duration left = Duration.between(clock.instant(), hold.expiresAt());
        if (hold.status() != Hold.Status.HELD) {
            jobs.finish(job);
        } else if (left.isPositive()) {
            // The database's clock is ahead of this node's.
            jobs.postpone(job, left);
        } else {
            end(hold, Hold.Status.EXPIRED, 0);
        }
    }

    /** The hold as it ended, by this call or by an earlier one. */
    private Created<Hold> end(Hold hold, Hold.Status asked, long capture) {
        if (hold.status() != Hold.Status.HELD) {
            return new Created<>(hold, true);
        }
        Hold ended = hold.end(asked, capture, clock.instant());
        return store(ended)
                ? new Created<>(ended, false)
                : new Created<>(get(hold.account().merchant(), hold.holdNo()), true);
    }

    private boolean store(Hold hold) {
        Change change = hold.movement().addTo(HoldTable.store(hold));
        Job expiry = Job.of(hold.account().merchant(), EXPIRY, EXPIRY, hold.holdNo());
        if (hold.endedAt() == null) {
            jobs.schedule(change, expiry, Duration.between(hold.createdAt(), hold.expiresAt()));
        } else {
            jobs.finish(change, expiry);
            events.announce(change, hold.account(), eventOf(hold.status()), hold.endedAt(), hold.view());
        }
        return commits.commit(change);
    }

    private static EventType<Hold.View> eventOf(Hold.Status ending) {
        return switch (ending) {
            case CAPTURED -> AccountEvents.HOLD_CAPTURED;
            case RELEASED -> AccountEvents.HOLD_RELEASED;
            case EXPIRED -> AccountEvents.HOLD_EXPIRED;
            case HELD -> throw new IllegalArgumentException("The hold has not ended");
        };
    }

    private static Refusal endedOtherwise(Hold hold) {
        return AccountProblems.HOLD_ENDED.refuse("This hold has ended: it is " + Names.of(hold.status()) + ".");
    }
}
