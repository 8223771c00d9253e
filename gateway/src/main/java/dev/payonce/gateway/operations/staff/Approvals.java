package dev.payonce.gateway.operations.staff;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.change.Switches;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.Tokens;
import dev.payonce.gateway.operations.staff.Approval.Status;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Records every movement of money that a user asks for. A large one, or a sensitive change, is held for a second person,
 * who approves it by sending the very same request. It is carried out once because it has one business number, whoever
 * sends it.
 */
public final class Approvals {
    public static final String ID_PREFIX = "apr_";
    private static final Duration PATIENCE = Duration.ofDays(1);

    /** Null is any merchant, or any record. */
    public record Filter(
            @Nullable MerchantId merchant, @Nullable String subject, boolean open) {}

    private final Database database;
    private final Users users;
    private final ApprovalTable table;
    private final Switches switches;
    private final InstantSource clock;

    public Approvals(Database database, Users users, Vault vault, Switches switches, InstantSource clock) {
        this.database = database;
        this.users = users;
        this.table = new ApprovalTable(vault, clock);
        this.switches = switches;
        this.clock = clock;
    }

    /** False for a request that moves no money, unless it is sensitive and somebody else could approve it. */
    public boolean applyTo(User user, StaffRequest movement) {
        return movement.need().amount().minor() > 0 || needsAnother(user, movement);
    }

    /** Carries the movement out if it needs nobody else, or has been approved. Otherwise it is left waiting. */
    public void request(User user, StaffRequest movement, Consumer<Approval> carryOut) {
        boolean needsAnother = needsAnother(user, movement);
        Approval approval = database.with(handle -> handle.inTransaction(transaction -> {
            // One at a time for a user, so that neither a double click nor the day's total can be raced.
            transaction.execute("SELECT FROM staff_user WHERE name = ? FOR NO KEY UPDATE", user.name());
            return table.latest(transaction, movement)
                    .filter(earlier -> stands(earlier, user, movement))
                    .orElseGet(() -> record(transaction, user, movement, needsAnother));
        }));
        if (approval.status() == Status.WAITING) {
            throw new Refusal(
                    Refusal.Kind.FORBIDDEN,
                    "awaiting_approval",
                    "One person may not do this alone. It is waiting for a second.",
                    Map.of("approval", approval.id()));
        }
        run(user, approval, carryOut);
    }

    /** Carries out a waiting movement on a second person's word, or sends again one whose answer was lost. */
    public void approve(User user, String id, StaffRequest movement, Consumer<Approval> carryOut) {
        Approval waiting = get(movement.merchant(), id);
        if (waiting.isOpen() && !waiting.movement().identity().equals(movement.identity())) {
            throw new Refusal(Refusal.Kind.UNPROCESSABLE, "terms_differ", "This is not the request that was made.");
        }
        if (waiting.status() == Status.WAITING && waiting.requestedBy().equals(user.credential())) {
            throw new Refusal(Refusal.Kind.FORBIDDEN, "forbidden", "Someone else must approve your request.");
        }
        run(user, decide(waiting, Status.APPROVED, user.credential(), null), carryOut);
    }

    /** Whoever could approve a movement can reject it, and so can the person who asked. */
    public Approval reject(Approval waiting, String credential, String reason) {
        return decide(waiting, Status.REJECTED, credential, reason);
    }

    /** Null is any merchant. */
    public Approval get(@Nullable MerchantId merchant, String id) {
        return database.with(handle -> table.get(handle, merchant, id));
    }

    /** Newest first. */
    public Page<Approval> list(Filter filter, @Nullable String cursor, int limit) {
        String before = requireNonNullElse(cursor, "~");
        return Page.of(database.with(handle -> table.newest(handle, filter, before, limit + 1)), limit, Approval::id);
    }

    private boolean needsAnother(User user, StaffRequest movement) {
        return movement.need().always()
                && users.othersThan(user.name()).stream().anyMatch(movement::isOpenTo);
    }

    /**
     * Repeating one's own create is a replay. Repeating a call that has no business number would do it again, and the
     * answer to someone else's may be worth money, as a wallet link is. So those are new movements.
     */
    private boolean stands(Approval earlier, User user, StaffRequest movement) {
        return (earlier.isOpen()
                        && (movement.need().number() != null || clock.instant().isBefore(earlier.expiresAt())))
                || (earlier.status() == Status.DONE
                        && movement.need().number() != null
                        && earlier.requestedBy().equals(user.credential()));
    }

    private Approval record(Handle handle, User user, StaffRequest movement, boolean needsAnother) {
        requireNoDuplicate(handle, movement);
        Instant now = clock.instant();
        long amount = movement.need().amount().minor();
        boolean small = !needsAnother
                && amount <= switches.get(Staff.APPROVAL_THRESHOLD, movement.merchant())
                && amount + table.movedAlone(handle, user.credential(), now.minus(Duration.ofDays(1)))
                        <= switches.get(Staff.APPROVAL_DAILY_TOTAL);
        var approval = new Approval(
                ID_PREFIX + Tokens.ordered(now),
                movement,
                small ? Status.APPROVED : Status.WAITING,
                user.credential(),
                now,
                now.plus(PATIENCE),
                null,
                null,
                null);
        table.insert(handle, approval);
        return approval;
    }

    /** Each form draws its own number, so only the record and the amount show that two people are asking for one thing. */
    private void requireNoDuplicate(Handle handle, StaffRequest movement) {
        String subject = movement.need().subject();
        if (subject != null) {
            table.waitingDuplicate(handle, movement, subject).ifPresent(first -> {
                throw new Refusal(
                        Refusal.Kind.CONFLICT,
                        "already_requested",
                        "A request for this amount is already waiting for approval. Have that one decided first.",
                        Map.of("approval", first.id()));
            });
        }
    }

    private Approval decide(Approval waiting, Status decision, String credential, @Nullable String note) {
        Approval decided = database.with(handle -> {
            table.decide(handle, waiting, decision, credential, note);
            return table.get(handle, waiting.movement().merchant(), waiting.id());
        });
        if (decided.status() != decision) {
            throw Refusal.conflict("already_decided", "This request is already " + Names.of(decided.status()) + ".");
        }
        return decided;
    }

    /** After any other failure the outcome is unknown, and the approval stays open to be sent again. */
    private void run(User user, Approval approval, Consumer<Approval> carryOut) {
        if (!approval.canBeSentBy(user, clock.instant())) {
            throw Refusal.conflict(
                    "already_decided",
                    "This request is approved. Only its approver can send it again, within its day.");
        }
        try {
            carryOut.accept(approval);
        } catch (Refusal refusal) {
            if (!refusal.isShed()) {
                database.with(handle -> table.finish(handle, approval, Status.REFUSED, refusal.getMessage()));
            }
            throw refusal;
        }
        database.with(handle -> table.finish(handle, approval, Status.DONE, null));
    }
}
