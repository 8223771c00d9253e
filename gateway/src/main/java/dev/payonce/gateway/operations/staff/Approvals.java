package dev.payonce.gateway.operations.staff;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.api.User;
import dev.payonce.gateway.core.change.Switches;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.http.Problem;
import dev.payonce.gateway.infra.schema.AddsTo;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.Tokens;
import dev.payonce.gateway.operations.staff.Approval.Status;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Dual approval. Every movement of money that a user asks for is recorded. A large one, or a sensitive change, waits until
 * another user approves it by sending the very same request. Its business number makes it happen once, whoever sends it.
 */
public final class Approvals {
    public static final String ID_PREFIX = "apr_";
    /** A user's request waits for another user to approve it. Keys never get this. */
    static final ProblemCode AWAITING_APPROVAL = new ProblemCode(Refusal.Kind.FORBIDDEN, "awaiting_approval");

    /** A request for the same amount on the same record is waiting for approval. */
    static final ProblemCode ALREADY_REQUESTED = ProblemCode.conflict("already_requested");

    /** The request is no longer waiting. */
    static final ProblemCode ALREADY_DECIDED = ProblemCode.conflict("already_decided");

    /** The id of the request that waits, for `awaiting_approval` and `already_requested`. */
    @AddsTo(Problem.class)
    static final Refusal.Fact<String> APPROVAL = new Refusal.Fact<>("approval");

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

    /** Whether the request needs approval whatever its amount: it is sensitive, and somebody else could approve it. */
    boolean needsAnother(User user, StaffRequest request) {
        return request.need().always() && users.othersThan(user.name()).stream().anyMatch(request::isOpenTo);
    }

    /** Carries the movement out if it needs nobody else, or has been approved. Otherwise it is left waiting. */
    void request(User user, StaffRequest request, boolean needsAnother, Consumer<Approval> carryOut) {
        Approval approval = database.with(handle -> handle.inTransaction(transaction -> {
            // One at a time for a user, so that neither a double click nor the day's total can be raced.
            transaction.execute("SELECT FROM staff_user WHERE name = ? FOR NO KEY UPDATE", user.name());
            return table.latest(transaction, request)
                    .filter(earlier -> stands(earlier, user, request))
                    .orElseGet(() -> record(transaction, user, request, needsAnother));
        }));
        if (approval.status() == Status.WAITING) {
            throw AWAITING_APPROVAL
                    .refuse("One person may not do this alone. It is waiting for another user to approve it.")
                    .with(APPROVAL, approval.id());
        }
        run(user, approval, carryOut);
    }

    /** Carries out a waiting movement on another user's approval, or sends again one whose answer was lost. */
    public void approve(User user, String id, StaffRequest request, Consumer<Approval> carryOut) {
        Approval waiting = get(request.merchant(), id);
        if (waiting.isOpen() && !waiting.request().identity().equals(request.identity())) {
            throw ProblemCode.TERMS_DIFFER.refuse("This is not the request that was made.");
        }
        if (waiting.status() == Status.WAITING && waiting.requestedBy().equals(user.credential())) {
            throw ProblemCode.FORBIDDEN.refuse("Someone else must approve your request.");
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

    /**
     * Repeating one's own create is a replay. Repeating a call that has no business number would do it again, and the
     * answer to someone else's may be worth money, as a wallet link is. So those are new movements.
     */
    private boolean stands(Approval earlier, User user, StaffRequest request) {
        return (earlier.isOpen()
                        && (request.need().number() != null || clock.instant().isBefore(earlier.expiresAt())))
                || (earlier.status() == Status.DONE
                        && request.need().number() != null
                        && earlier.requestedBy().equals(user.credential()));
    }

    private Approval record(Handle handle, User user, StaffRequest request, boolean needsAnother) {
        requireNoDuplicate(handle, request);
        Instant now = clock.instant();
        long amount = request.need().amount().minor();
        boolean small = !needsAnother
                && amount <= switches.get(Staff.APPROVAL_THRESHOLD, request.merchant())
                && amount + table.movedAlone(handle, user.credential(), now.minus(Duration.ofDays(1)))
                        <= switches.get(Staff.APPROVAL_DAILY_TOTAL);
        var approval = new Approval(
                ID_PREFIX + Tokens.ordered(now),
                request,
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
    private void requireNoDuplicate(Handle handle, StaffRequest request) {
        String subject = request.need().subject();
        if (subject != null) {
            table.waitingDuplicate(handle, request, subject).ifPresent(first -> {
                throw ALREADY_REQUESTED
                        .refuse(
                                "A request for this amount is already waiting for approval. Have that one decided first.")
                        .with(APPROVAL, first.id());
            });
        }
    }

    private Approval decide(Approval waiting, Status decision, String credential, @Nullable String note) {
        Approval decided = database.with(handle -> {
            table.decide(handle, waiting, decision, credential, note);
            return table.get(handle, waiting.request().merchant(), waiting.id());
        });
        if (decided.status() != decision) {
            throw ALREADY_DECIDED.refuse("This request is already " + Names.of(decided.status()) + ".");
        }
        return decided;
    }

    /** After any other failure the outcome is unknown, and the approval stays open to be sent again. */
    private void run(User user, Approval approval, Consumer<Approval> carryOut) {
        if (!approval.canBeSentBy(user, clock.instant())) {
            throw ALREADY_DECIDED.refuse(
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
