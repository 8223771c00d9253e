package dev.payonce.gateway.core.change;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.infra.database.AdvisoryLock;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.http.Problem;
import dev.payonce.gateway.infra.job.Job;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.schema.AddsTo;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * The one path by which a run-time rule changes. The change and its entry in the {@link ChangeLog} commit together, changes
 * to one rule take turns, and a stale one is refused. A kind of rule that is {@link #restorable} can also be reverted
 * or changed for a time.
 */
public final class Changes {
    private static final Logger LOG = LoggerFactory.getLogger(Changes.class);
    /** The actor of a change that time has undone. */
    public static final String EXPIRY = "expiry";

    /** The rule has changed since that version. */
    public static final ProblemCode STALE = ProblemCode.conflict("stale");

    /** This kind of change cannot be reverted, and cannot expire. */
    static final ProblemCode IRREVERSIBLE = ProblemCode.unprocessable("irreversible");

    /** The rule's version now, for `stale`. */
    @AddsTo(Problem.class)
    static final Refusal.Fact<String> VERSION = new Refusal.Fact<>("version");

    private static final String MASK = "****";
    private static final String EXPIRY_JOB = "rule_expiry";
    private static final Duration LONGEST_EXPIRY = Duration.ofDays(366);
    private static final Duration RETRY_EXPIRY = Duration.ofMinutes(1);

    /** Puts an earlier value back, by the feature's usual method and with this author. Null: it did not exist. */
    @FunctionalInterface
    public interface Restorer<V> {
        void restore(Author author, Rule rule, @Nullable V value);
    }

    private final Map<String, Restorer<String>> restorers = new ConcurrentHashMap<>();
    private final Set<String> underApproval = ConcurrentHashMap.newKeySet();
    private final Database database;
    private final Vault vault;
    private final JobQueue jobs;
    private final Commits commits;
    private final InstantSource clock;

    public Changes(Database database, Vault vault, JobQueue jobs, Commits commits, InstantSource clock) {
        this.database = database;
        this.vault = vault;
        this.jobs = jobs;
        this.commits = commits;
        this.clock = clock;
        jobs.handle(EXPIRY_JOB, this::expire);
    }

    /**
     * Gives a kind of rule revert and expiry. {@code type} is that of the values that its edits record. An earlier value
     * may be any value, so a user's revert needs dual approval.
     */
    public <V> void restorable(String kind, Class<V> type, Restorer<V> restorer) {
        underApproval.add(kind);
        restorableWithoutApproval(kind, type, restorer);
    }

    /** As {@link #restorable}, for a kind of rule whose own operations never need dual approval. */
    public <V> void restorableWithoutApproval(String kind, Class<V> type, Restorer<V> restorer) {
        restorers.put(kind, (author, rule, json) -> restorer.restore(author, rule, Json.MAPPER.readValue(json, type)));
    }

    public boolean revertNeedsApproval(long id) {
        return underApproval.contains(get(id).subject().kind());
    }

    /** Runs {@code change} in a transaction of its own. */
    public <T extends @Nullable Object> T apply(Author author, Rule rule, Function<RuleEdit, T> change) {
        return database.with(handle -> handle.inTransaction(transaction -> apply(transaction, author, rule, change)));
    }

    /** Runs {@code change} as the last thing in the caller's transaction, such as that of a {@code Cache}. */
    public <T extends @Nullable Object> T apply(
            Handle transaction, Author author, Rule rule, Function<RuleEdit, T> change) {
        if (author.undoes() == null) {
            checkExpiry(author.revertAt(), rule);
        }
        // Changes queue for the end of the chain, which may take longer than a payment's statement may wait.
        transaction.execute("""
                SELECT set_config('lock_timeout', '4s', true), set_config('statement_timeout', '5s', true)
                WHERE current_setting('lock_timeout') <> '0'""");
        AdvisoryLock.take(transaction, "rule/" + rule);
        RuleState state = RuleState.of(transaction, rule);
        state.requireVersion(author.ifVersion());
        var edit = new RuleEdit(transaction, author);
        T result = change.apply(edit);
        if (!edit.steps().isEmpty()) {
            record(transaction, author, state, edit.steps());
        }
        return result;
    }

    /** Records something that the caller's transaction has just made, and so could not name before. */
    public void created(Handle transaction, Author author, Rule rule, Object value) {
        var _ = apply(transaction, author, rule, edit -> {
            edit.record(null, value);
            return value;
        });
    }

    private void checkExpiry(@Nullable Instant revertAt, Rule rule) {
        if (revertAt != null) {
            var _ = restorer(rule);
            Instant now = clock.instant();
            if (!revertAt.isAfter(now) || revertAt.isAfter(now.plus(LONGEST_EXPIRY))) {
                throw Refusal.invalid("revert_at", "must be within the next " + LONGEST_EXPIRY.toDays() + " days");
            }
        }
    }

    /** When a value ends, and the JSON of the one that then comes back. */
    private record Expiry(Instant at, String lasting) {}

    /** Each step gets an entry. A revert takes back all of them. */
    private void record(Handle transaction, Author author, RuleState before, List<RuleEdit.Step> steps) {
        Rule rule = before.rule();
        String previous = tree(steps.getFirst().from()).toString();
        Expiry was = before.revertAt() == null ? null : new Expiry(before.revertAt(), unseal(before.lasting(), rule));
        Expiry expiry = author.revertAt() == null
                ? remaining(was, steps.getLast())
                : new Expiry(author.revertAt(), lasting(transaction, author, before, previous));
        boolean same = steps.stream().allMatch(step -> tree(step.from()).equals(tree(step.to())));
        if (same && Objects.equals(expiry, was) && author.undoes() == null) {
            return;
        }
        Instant revertAt = expiry == null ? null : expiry.at();
        var entries = new ArrayList<ChangeEntry>();
        for (RuleEdit.Step step : steps) {
            entries.add(ChangeLog.append(
                    transaction, author.until(revertAt), rule, shown(step.from()), shown(step.to()), clock));
        }
        ChangeEntry last = entries.getLast();
        new RuleState(
                        rule,
                        last.id(),
                        restorers.containsKey(rule.kind()) ? vault.seal(previous, rule.toString()) : null,
                        expiry == null ? null : vault.seal(expiry.lasting(), rule.toString()),
                        revertAt,
                        before.lasting(),
                        before.revertAt())
                .store(transaction);
        if (revertAt != null) {
            JobQueue.schedule(
                    transaction,
                    Job.of(rule.owner(), EXPIRY_JOB, EXPIRY_JOB, last.id()),
                    Duration.between(last.at(), revertAt));
        }
        transaction.afterCommit(() -> entries.forEach(
                entry -> LOG.info("Change {} to {} by {}, hash {}", entry.id(), rule, entry.actor(), entry.hash())));
    }

    /** What comes back when a temporary change ends. One on top of another goes back to what was before them both. */
    private String lasting(Handle transaction, Author author, RuleState before, String previous) {
        if (author.undoes() != null && Objects.equals(author.revertAt(), before.previousRevertAt())) {
            return previousLasting(transaction, before);
        }
        return before.lasting() == null ? previous : unseal(before.lasting(), before.rule());
    }

    /** A change with no expiry of its own ends the rule's, unless it is partial and leaves some part temporary. */
    private static @Nullable Expiry remaining(@Nullable Expiry was, RuleEdit.Step step) {
        if (was == null || step.onLasting() == null) {
            return null;
        }
        JsonNode lasting = Json.MAPPER.readTree(step.onLasting().apply(was.lasting()));
        return lasting.equals(tree(step.to())) ? null : new Expiry(was.at(), lasting.toString());
    }

    /** Under schema V15 it was not kept, and only the record has it, which is of no use if it held a secret. */
    private String previousLasting(Handle handle, RuleState state) {
        return state.previousLasting() == null
                ? ChangeLog.lastingBefore(handle, state.rule(), state.version())
                        .filter(json -> !json.contains(MASK))
                        .orElseThrow(() -> irreversible(state.rule()))
                : unseal(state.previousLasting(), state.rule());
    }

    private String unseal(@Nullable String sealed, Rule rule) {
        return vault.unseal(requireNonNull(sealed), rule.toString());
    }

    /** By way of text, so that a number compares equal whatever its type was. */
    private static JsonNode tree(@Nullable Object value) {
        return Json.MAPPER.readTree(Json.MAPPER.writeValueAsString(value));
    }

    private String shown(@Nullable Object value) {
        return Json.MAPPER.writeValueAsString(value instanceof Masked secrets ? secrets.masked(this::mask) : value);
    }

    /** What stands for a secret in the record. */
    public String mask(String secret) {
        return MASK + vault.fingerprint("mask " + secret).substring(0, 6);
    }

    /**
     * Masks a secret that entries of one kind of rule have shown. They keep their hashes, so whatever quotes one stays
     * true, and a new entry vouches for what they say now. {@code mask} is given the JSON of each value.
     */
    public void redact(Handle transaction, Author author, String kind, UnaryOperator<String> mask) {
        Map<Long, String> hashes = ChangeLog.redact(transaction, kind, mask);
        if (!hashes.isEmpty()) {
            created(transaction, author, Rule.of(null, "redaction"), hashes);
        }
    }

    /** The id of the rule's latest change, or 0. It is what {@link Author#expecting} takes. */
    public long version(Rule rule) {
        return state(rule).version();
    }

    /** The versions of all the merchant's rules of one kind, as they are now. */
    public ToLongFunction<Rule> versions(MerchantId merchant, String kind) {
        Map<Rule, Long> versions = database.with(handle -> handle.select(
                        "SELECT * FROM rule_state WHERE merchant_id = ? AND rule > ? AND rule < ?",
                        merchant.value(),
                        kind + "/",
                        kind + "0")
                .map(Row.mapper(row -> Map.entry(Rule.read(row), row.number("version"))))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
        return rule -> versions.getOrDefault(rule, 0L);
    }

    public ChangeEntry get(long id) {
        return database.with(handle -> ChangeLog.find(handle, id)).orElseThrow(() -> Refusal.notFound("such change"));
    }

    public Page<ChangeEntry> list(ChangeLog.Filter filter, int limit) {
        return database.with(handle -> ChangeLog.list(handle, filter, limit));
    }

    /**
     * Takes back a change by making another, which it returns. Only a rule's latest change can be taken back. A
     * temporary value comes back with its expiry, and once that has passed, the lasting value does in its place.
     */
    public Created<ChangeEntry> revert(Author author, long id) {
        ChangeEntry change = get(id);
        Rule rule = change.subject();
        Restorer<String> restorer = restorer(rule);
        RuleState state = state(rule);
        if (state.version() != id) {
            ChangeEntry latest = get(state.version());
            if (Objects.equals(latest.undoes(), id)) {
                return new Created<>(latest, true);
            }
        }
        state.requireVersion(id);
        if (change.actor().equals(EXPIRY)) {
            throw IRREVERSIBLE.refuse(
                    "An expiry cannot be reverted, since the value's time is over. Set the value again.");
        }
        checkExpiry(author.revertAt(), rule);
        Instant until = state.previousRevertAt();
        if (until == null) {
            restorer.restore(author.undoing(id), rule, unseal(state.previous(), rule));
        } else if (!until.isAfter(clock.instant())) {
            restorer.restore(author.undoing(id), rule, database.with(handle -> previousLasting(handle, state)));
        } else if (author.revertAt() == null) {
            restorer.restore(author.until(until).undoing(id), rule, unseal(state.previous(), rule));
        } else {
            throw Refusal.invalid("revert_at", "does not apply: the earlier value comes back until " + until);
        }
        return new Created<>(get(version(rule)), false);
    }

    private void expire(Job job) {
        long id = Long.parseLong(job.argument(0));
        Rule rule = get(id).subject();
        RuleState state = state(rule);
        var done = new Change();
        try {
            if (state.version() == id) {
                Author author =
                        Author.of(EXPIRY, "Change " + id + " has expired.").undoing(id);
                restorer(rule).restore(author, rule, unseal(state.lasting(), rule));
            }
            jobs.finish(done, job);
        } catch (Refusal refusal) {
            LOG.warn("Change {} has expired, but cannot be taken back yet: {}", id, refusal.getMessage());
            jobs.schedule(done, job, RETRY_EXPIRY);
        }
        commits.commit(done);
    }

    private RuleState state(Rule rule) {
        return database.with(handle -> RuleState.of(handle, rule));
    }

    private Restorer<String> restorer(Rule rule) {
        Restorer<String> restorer = restorers.get(rule.kind());
        if (restorer == null) {
            throw irreversible(rule);
        }
        return restorer;
    }

    /** For a {@link Restorer} that cannot go back to the value that it is given. */
    public static Refusal irreversible(Rule rule) {
        return IRREVERSIBLE.refuse("This change to " + rule + " cannot be reverted or expire.");
    }
}
