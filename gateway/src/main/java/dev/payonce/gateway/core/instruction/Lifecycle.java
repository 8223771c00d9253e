package dev.payonce.gateway.core.instruction;

import dev.payonce.gateway.core.alert.Alerts;
import dev.payonce.gateway.core.instruction.Evidence.Source;
import dev.payonce.gateway.core.instruction.NextAction.Step;
import dev.payonce.gateway.core.provider.PayCode;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.OptimisticRetry;
import dev.payonce.gateway.infra.job.Job;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.value.LogContext;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Refusal;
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
 * Drives instructions: record, send, evidence, decide, commit, and follow up when due.
 *
 * <p>No lock, transaction or connection is held across a call. There is no recovery path: an instruction is committed
 * with its next action before anything is sent, so after a crash it is simply due.
 */
public final class Lifecycle<S> {

    private final Set<InstructionNo> askedOutOfTurn = ConcurrentHashMap.newKeySet();
    private static final ProviderReport UNSENT = ProviderReport.of(new Outcome.NotSent(Outcome.NotSent.TOO_LATE));

    private final String jobKind;
    private final InstructionOwner<S> owner;
    private final Counterparties counterparties;
    private final Commits commits;
    private final JobQueue jobs;
    private final InstantSource clock;

    public Lifecycle(
            String jobKind,
            InstructionOwner<S> owner,
            Counterparties counterparties,
            Commits commits,
            JobQueue jobs,
            InstantSource clock) {
        this.jobKind = jobKind;
        this.owner = owner;
        this.counterparties = counterparties;
        this.commits = commits;
        this.jobs = jobs;
        this.clock = clock;
        jobs.handle(jobKind, this::nextAction);
    }

    /**
     * Commits the change with the instructions that it issues, and only then sends them. The calls run on whether or
     * not anyone waits. Empty, with nothing recorded or sent, if the change lost its race.
     */
    public Optional<S> start(InstructionOwner.Pending<S> pending, @Nullable PayCode payCode) {
        return recordThen(pending, no -> jobs.background("Sending " + no, () -> send(pending.state(), no, payCode)));
    }

    /**
     * As {@link #start}, for an owner that chooses when to send. {@code sendSoon} must not block. It runs once the
     * commit is durable, even if the request has stopped waiting for it.
     */
    public Optional<S> recordThen(InstructionOwner.Pending<S> pending, Consumer<InstructionNo> sendSoon) {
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
        Decision decision = Rules.decide(before, owner.instructions(state), evidence, counterparties.timing(before));
        InstructionOwner.Pending<S> pending = owner.follow(state, decision);
        write.accept(pending.change(), decision);
        pending.issued().forEach(instruction -> record(pending.change(), instruction));
        return commits.commit(pending.change(), pending.state());
    }

    /** Decides on the evidence and commits the result. The loser of a race reads again and decides again. */
    public S receive(S known, InstructionNo no, Evidence evidence) {
        String reference = owner.dispatch(known, no).instruction().reference();
        return OptimisticRetry.untilWon(
                known,
                () -> owner.load(no.merchant(), reference),
                state -> commit(state, owner.dispatch(state, no).instruction(), evidence, this::store));
    }

    /** Takes a callback to one of {@code merchant}'s channels. False, with nothing stored, if it was sent through another's. */
    public boolean calledBack(MerchantId merchant, String reference, InstructionNo no, ProviderReport report) {
        noteInLog(no.merchant(), reference);
        S state = owner.load(no.merchant(), reference);
        Dispatch dispatch = owner.dispatch(state, no);
        if (!dispatch.instruction().channelOwner().equals(merchant)) {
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
    public boolean endByHand(String reference, ManualResolution resolution) {
        InstructionNo no = resolution.no();
        S known = owner.load(no.merchant(), reference);
        Instruction before = owner.dispatch(known, no).instruction();
        Evidence evidence = resolution.on(before, clock.instant());
        boolean open = resolution.changes(before, owner.instructions(known));
        State state = open
                ? owner.dispatch(receive(known, no, evidence), no).instruction().state()
                : before.state();
        if (state.isOpen()) {
            throw ManualResolution.BEING_SENT.refuse(
                    "It may be on its way to the provider just now. Look there again in a minute.");
        }
        if (state != resolution.ending()) {
            throw ManualResolution.ALREADY_ENDED.refuse("It has already ended as " + Names.of(state) + ".");
        }
        return open;
    }

    /** Starts a query out of turn. False if one is already out, or if its first send may still be under way. */
    public boolean askNow(S state, InstructionNo no) {
        Instruction instruction = owner.dispatch(state, no).instruction();
        NextAction first =
                counterparties.timing(instruction).firstAction(instruction.request(), instruction.recordedAt());
        if (first.equals(instruction.progress().nextAction()) || !askedOutOfTurn.add(no)) {
            return false;
        }
        jobs.background("Asking about " + no, () -> {
            try {
                call(state, no, Step.QUERY, null);
            } finally {
                askedOutOfTurn.remove(no);
            }
        });
        return true;
    }

    private void nextAction(Job job) {
        var no = new InstructionNo(job.argument(1));
        S state = owner.load(job.merchant(), job.argument(0));
        Instruction instruction = owner.dispatch(state, no).instruction();
        NextAction nextAction = instruction.progress().nextAction();
        // With no next action, newer evidence has already ended the job.
        if (nextAction != null) {
            call(state, no, Rules.step(nextAction, instruction, owner.instructions(state)), null);
        }
    }

    private void call(S known, InstructionNo no, Step step, @Nullable PayCode payCode) {
        S state = known;
        var tried = new HashSet<Long>();
        while (true) {
            Dispatch dispatch = owner.dispatch(state, no).with(payCode);
            Instruction instruction = dispatch.instruction();
            noteInLog(no.merchant(), instruction.reference());
            boolean untried = tried.add(instruction.route().channel());
            if (!untried || (tried.size() > 1 && instruction.state() != State.OPEN)) {
                return;
            }
            Instant askedAt = clock.instant();
            ProviderReport report = tooLate(dispatch, askedAt)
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

    private ProviderReport offerStandby(Step step, Instruction instruction, Set<Long> tried, ProviderReport report) {
        if (step == Step.SEND && instruction.isCharge() && report.outcome() instanceof Outcome.NotSent notSent) {
            Route standby = counterparties.standby(instruction, tried).orElse(null);
            return ProviderReport.of(new Outcome.NotSent(notSent.cause(), standby));
        }
        return report;
    }

    private void record(Change change, Instruction instruction) {
        change.add(InstructionTable.INSERT, instruction);
        if (instruction.progress().nextAction() != null) {
            scheduleNext(change, instruction, instruction.recordedAt());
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
                after.progress().nextAction(), decision.before().progress().nextAction())) {
            scheduleNext(change, after, decision.evidence().at());
        }
    }

    private void scheduleNext(Change change, Instruction instruction, Instant now) {
        String limitKey = "channel/" + instruction.route().channel();
        Job job = Job.of(instruction.no().merchant(), limitKey, jobKind, instruction.reference(), instruction.no());
        NextAction nextAction = instruction.progress().nextAction();
        if (nextAction == null) {
            jobs.finish(change, job);
        } else {
            jobs.schedule(change, job, Duration.between(now, nextAction.at()));
        }
    }
}
