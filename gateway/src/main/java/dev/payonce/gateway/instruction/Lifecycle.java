package dev.payonce.gateway.instruction;

import dev.payonce.gateway.alert.Alerts;
import dev.payonce.gateway.database.Change;
import dev.payonce.gateway.database.Commits;
import dev.payonce.gateway.database.Races;
import dev.payonce.gateway.instruction.Evidence.Source;
import dev.payonce.gateway.instruction.Look.Step;
import dev.payonce.gateway.value.LogContext;
import dev.payonce.gateway.value.MerchantId;
import dev.payonce.gateway.value.Names;
import dev.payonce.gateway.value.PayCode;
import dev.payonce.gateway.value.Refusal;
import dev.payonce.gateway.work.DueWork;
import dev.payonce.gateway.work.Job;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Drives instructions: record, send, evidence, decide, commit, and look again when due.
 *
 * <p>No lock, transaction or connection is held across a call. There is no recovery path: an instruction is committed
 * with its next look before anything is sent, so after a crash it is simply due.
 */
public final class Lifecycle<S> {

    private final Set<InstructionNo> askedOutOfTurn = ConcurrentHashMap.newKeySet();
    private static final Report UNSENT = Report.of(new Outcome.NotSent(Outcome.NotSent.TOO_LATE));

    private final String jobKind;
    private final Issuer<S> issuer;
    private final Counterparties counterparties;
    private final Commits commits;
    private final DueWork work;
    private final InstantSource clock;

    public Lifecycle(
            String jobKind,
            Issuer<S> issuer,
            Counterparties counterparties,
            Commits commits,
            DueWork work,
            InstantSource clock) {
        this.jobKind = jobKind;
        this.issuer = issuer;
        this.counterparties = counterparties;
        this.commits = commits;
        this.work = work;
        this.clock = clock;
        work.handle(jobKind, this::look);
    }

    /**
     * Commits the change with the instructions that it issues, and only then sends them. The calls run on whether or
     * not anyone waits. Empty, with nothing recorded or sent, if the change lost its race.
     */
    public Optional<S> start(Issuer.Pending<S> pending, @Nullable PayCode payCode) {
        return recordThen(pending, no -> work.background("Sending " + no, () -> send(pending.state(), no, payCode)));
    }

    /**
     * As {@link #start}, for an issuer that chooses when to send. {@code sendSoon} must not block. It runs once the
     * commit is durable, even if the request has stopped waiting for it.
     */
    public Optional<S> recordThen(Issuer.Pending<S> pending, Consumer<InstructionNo> sendSoon) {
        for (Instruction instruction : pending.issued()) {
            record(pending.change(), instruction);
            pending.change().afterCommit(() -> sendSoon.accept(instruction.no()));
        }
        return commits.commit(pending.change(), pending.state());
    }

    /** Makes the first send of a recorded instruction, and commits what comes back. */
    public void send(S known, InstructionNo no, @Nullable PayCode payCode) {
        call(known, no, Step.SEND, payCode);
    }

    /** In place of {@link #send}: the charge fails, on the evidence that it never left. */
    public void leaveUnsent(S known, InstructionNo no) {
        Instant now = clock.instant();
        receive(known, no, new Evidence(Source.ANSWER, UNSENT, now, now));
    }

    /**
     * Records a new instruction as its in-house counterparty has answered it, in one commit with the evidence, the
     * consequences and the counterparty's own rows. Empty, with nothing written, if either side's reading was stale.
     */
    public Optional<S> startInHouse(S known, Instruction draft, InHouseAnswer answer) {
        return commitInHouse(known, draft, answer, (change, decision) -> {
            note(change, decision);
            record(change, decision.after());
        });
    }

    /** As {@link #startInHouse}, for an instruction that {@code known} already holds. */
    public Optional<S> receiveInHouse(S known, Instruction recorded, InHouseAnswer answer) {
        return commitInHouse(known, recorded, answer, this::store);
    }

    private Optional<S> commitInHouse(
            S known, Instruction before, InHouseAnswer answer, BiConsumer<Change, Decision> write) {
        Instant now = clock.instant();
        return commit(known, before, new Evidence(Source.ANSWER, answer.report(), now, now), (change, decision) -> {
            write.accept(change, decision);
            answer.rows().accept(change);
        });
    }

    private Optional<S> commit(S state, Instruction before, Evidence evidence, BiConsumer<Change, Decision> write) {
        Decision decision = Rules.decide(before, issuer.instructions(state), evidence, counterparties.timing(before));
        Issuer.Pending<S> pending = issuer.follow(state, decision);
        write.accept(pending.change(), decision);
        pending.issued().forEach(instruction -> record(pending.change(), instruction));
        return commits.commit(pending.change(), pending.state());
    }

    /** Decides on the evidence and commits the result. The loser of a race reads again and decides again. */
    public S receive(S known, InstructionNo no, Evidence evidence) {
        String reference = issuer.dispatch(known, no).instruction().reference();
        return Races.untilWon(
                known,
                () -> issuer.load(no.merchant(), reference),
                state -> commit(state, issuer.dispatch(state, no).instruction(), evidence, this::store));
    }

    /** Takes a callback to one of {@code owner}'s channels. False, with nothing stored, if it was sent through another's. */
    public boolean calledBack(MerchantId owner, String reference, InstructionNo no, Report report) {
        noteInLog(no.merchant(), reference);
        S state = issuer.load(no.merchant(), reference);
        Dispatch dispatch = issuer.dispatch(state, no);
        if (!dispatch.instruction().channelOwner().equals(owner)) {
            return false;
        }
        Instant now = clock.instant();
        receive(state, no, new Evidence(Source.CALLBACK, dispatch.redact(report), now, now));
        return true;
    }

    /**
     * Ends an instruction on a person's word. False if it had already ended that way.
     *
     * @throws Refusal if it has ended otherwise, or may be on its way to the provider just now
     */
    public boolean endByHand(String reference, Verdict verdict) {
        InstructionNo no = verdict.no();
        S known = issuer.load(no.merchant(), reference);
        Instruction before = issuer.dispatch(known, no).instruction();
        Evidence evidence = verdict.on(before, clock.instant());
        boolean open = verdict.changes(before, issuer.instructions(known));
        State state = open
                ? issuer.dispatch(receive(known, no, evidence), no)
                        .instruction()
                        .state()
                : before.state();
        if (state.isOpen()) {
            throw Refusal.conflict(
                    "being_sent", "It may be on its way to the provider just now. Look there again in a minute.");
        }
        if (state != verdict.ending()) {
            throw Refusal.conflict("already_ended", "It has already ended as " + Names.of(state) + ".");
        }
        return open;
    }

    /** Starts a query out of turn. False if one is already out, or if its first send may still be under way. */
    public boolean askNow(S state, InstructionNo no) {
        Instruction instruction = issuer.dispatch(state, no).instruction();
        Look first = counterparties.timing(instruction).firstLook(instruction.ask(), instruction.recordedAt());
        if (first.equals(instruction.progress().look()) || !askedOutOfTurn.add(no)) {
            return false;
        }
        work.background("Asking about " + no, () -> {
            try {
                call(state, no, Step.QUERY, null);
            } finally {
                askedOutOfTurn.remove(no);
            }
        });
        return true;
    }

    private void look(Job job) {
        var no = new InstructionNo(job.argument(1));
        S state = issuer.load(job.merchant(), job.argument(0));
        Instruction instruction = issuer.dispatch(state, no).instruction();
        Look look = instruction.progress().look();
        // With no look, newer evidence has already ended the job.
        if (look != null) {
            call(state, no, Rules.step(look, instruction, issuer.instructions(state)), null);
        }
    }

    private void call(S known, InstructionNo no, Step step, @Nullable PayCode payCode) {
        S state = known;
        var tried = new HashSet<Long>();
        while (true) {
            Dispatch dispatch = issuer.dispatch(state, no).with(payCode);
            Instruction instruction = dispatch.instruction();
            noteInLog(no.merchant(), instruction.reference());
            boolean untried = tried.add(instruction.route().channel());
            if (!untried || (tried.size() > 1 && instruction.state() != State.OPEN)) {
                return;
            }
            Instant askedAt = clock.instant();
            Report report = tooLate(dispatch, askedAt)
                    ? UNSENT
                    : offerStandby(step, instruction, tried, counterparties.call(step, dispatch));
            state = receive(
                    state, no, new Evidence(Source.of(step), dispatch.redact(report), askedAt, clock.instant()));
            if (!(report.outcome() instanceof Outcome.NotSent notSent) || notSent.standby() == null) {
                return;
            }
        }
    }

    private void noteInLog(MerchantId merchant, String reference) {
        LogContext.about(merchant, jobKind.equals("payment") ? "order_no" : jobKind + "_no", reference);
    }

    /** A node that was paused must not send a pay code that another node may be about to give up on. */
    private boolean tooLate(Dispatch dispatch, Instant now) {
        Instruction instruction = dispatch.instruction();
        return dispatch.payCode() != null
                && now.isAfter(instruction
                        .recordedAt()
                        .plus(counterparties.timing(instruction).reverseNotBefore()));
    }

    private Report offerStandby(Step step, Instruction instruction, Set<Long> tried, Report report) {
        if (step == Step.SEND && instruction.isCharge() && report.outcome() instanceof Outcome.NotSent notSent) {
            Route standby = counterparties.standby(instruction, tried).orElse(null);
            return Report.of(new Outcome.NotSent(notSent.cause(), standby));
        }
        return report;
    }

    private void record(Change change, Instruction instruction) {
        change.add(InstructionTable.INSERT, instruction);
        if (instruction.progress().look() != null) {
            scheduleLook(change, instruction, instruction.recordedAt());
        }
    }

    private static void note(Change change, Decision decision) {
        EvidenceLog.append(change, decision);
        if (decision.alert() != null) {
            Alerts.raise(change, decision.alert());
        }
    }

    private void store(Change change, Decision decision) {
        note(change, decision);
        Instruction after = decision.after();
        if (!after.equals(decision.before())) {
            change.add(InstructionTable.UPDATE, after);
        }
        if (!Objects.equals(
                after.progress().look(), decision.before().progress().look())) {
            scheduleLook(change, after, decision.evidence().at());
        }
    }

    private void scheduleLook(Change change, Instruction instruction, Instant now) {
        String lane = "channel/" + instruction.route().channel();
        Job job = Job.of(instruction.no().merchant(), lane, jobKind, instruction.reference(), instruction.no());
        Look look = instruction.progress().look();
        if (look == null) {
            work.finish(change, job);
        } else {
            work.schedule(change, job, Duration.between(now, look.at()));
        }
    }
}
