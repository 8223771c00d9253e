package dev.payonce.gateway.operations.handover;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.change.ChangeLog;
import dev.payonce.gateway.core.change.SwitchView;
import dev.payonce.gateway.core.change.Switches;
import dev.payonce.gateway.infra.database.Conditions;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.operations.console.Totals;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Prepares handovers and takes their signatures. Each starts exactly where the last signed one ended, so every change
 * and every outcome is in one signed handover, including those between its preparation and its signature.
 */
public record Handovers(Database database, Switches switches, Totals totals, InstantSource clock) {
    private static final String SELECT = """
            SELECT handover_no, prepared_by, prepared_at, note, digest, signed_by, signed_at, signed_note, %s CASE
                WHEN signed_by IS NOT NULL THEN 'signed'
                WHEN EXISTS (SELECT FROM handover_signature WHERE follows = h.follows) THEN 'superseded'
                ELSE 'waiting' END AS status
            FROM handover h LEFT JOIN handover_signature s ON s.handover_id = h.id""";

    /** An event commits a moment after its time, so the day before may still grow just after midnight. */
    private static final Duration SETTLING = Duration.ofMinutes(1);

    /** Someone else has signed this handover, or another in its place. */
    static final ProblemCode HANDED_OVER = ProblemCode.conflict("handed_over");

    /** Where a handover ended: in the record of changes, and in the sums of the days that may still grow. */
    record Mark(@Nullable Instant at, long change, Instant growingAfter, List<Totals.Sum> sums) {}

    private record Signed(long id, Mark mark) {}

    private record Reading(long follows, Shift shift, Mark mark) {}

    /** The shift so far. Nothing is stored. */
    public Shift current() {
        return read().shift();
    }

    private Reading read() {
        Instant now = clock.instant();
        Signed last = database.with(Handovers::lastSigned)
                .orElse(new Signed(0, new Mark(null, 0, now.minus(Duration.ofDays(1)), List.of())));
        totals.startAll(last.mark().growingAfter());
        List<SwitchView> offNormal =
                switches.all().stream().filter(SwitchView::offNormal).toList();
        return database.glance(handle -> read(handle, last, offNormal, now));
    }

    private static Reading read(Handle handle, Signed last, List<SwitchView> offNormal, Instant now) {
        Mark start = last.mark();
        Totals.Days days = Totals.daysAfter(handle, start.growingAfter(), now);
        var shift = new Shift(
                start.at(),
                now,
                Shift.RuleChanges.after(handle, start.change()),
                offNormal,
                ChangeLog.expiring(handle, Shift.MAX_LISTED),
                Shift.DisabledChannel.all(handle),
                Shift.OpenAlerts.all(handle),
                Shift.OpenMoney.all(handle),
                Shift.Figures.between(start.sums(), days));
        Instant growingAfter = Collections.max(
                List.of(start.growingAfter(), days.countedTo().minus(SETTLING).minus(Duration.ofDays(1))));
        List<Totals.Sum> growing = days.sums().stream()
                .filter(sum -> sum.startsAt().isAfter(growingAfter))
                .toList();
        return new Reading(
                last.id(), shift, new Mark(now, shift.changes().head().id(), growingAfter, growing));
    }

    private static Optional<Signed> lastSigned(Handle handle) {
        return Select.on(
                        handle,
                        "SELECT id, mark FROM handover WHERE id = (SELECT max(handover_id) FROM handover_signature)")
                .find(row -> new Signed(row.number("id"), Json.MAPPER.readValue(row.text("mark"), Mark.class)));
    }

    public Created<Handover> prepare(String handoverNo, String by, @Nullable String note) {
        boolean made = find(handoverNo).isEmpty() && insert(handoverNo, by, note);
        Handover stored = get(handoverNo);
        Refusal.unlessSame("note", requireNonNullElse(stored.note(), "none"), requireNonNullElse(note, "none"));
        return new Created<>(stored, !made);
    }

    private boolean insert(String handoverNo, String by, @Nullable String note) {
        Reading reading = read();
        String content = Json.write(reading.shift());
        byte[] digest = Vault.sha256().digest((requireNonNullElse(note, "") + "\n" + content).getBytes(UTF_8));
        int inserted = database.execute(
                """
                INSERT INTO handover (handover_no, follows, prepared_by, prepared_at, note, content, digest, mark)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING""",
                handoverNo,
                reading.follows(),
                by,
                reading.shift().to(),
                note,
                content,
                HexFormat.of().formatHex(digest),
                Json.write(reading.mark()));
        return inserted == 1;
    }

    /** Only someone other than its preparer can sign. Signing again, as the same person, is a repeat. */
    public Created<Handover> sign(String handoverNo, String digest, String by, @Nullable String note) {
        Handover prepared = get(handoverNo);
        if (prepared.preparedBy().equals(by)) {
            throw ProblemCode.FORBIDDEN.refuse("You prepared this handover. Whoever takes over signs it.");
        }
        if (!prepared.digest().equals(digest)) {
            throw ProblemCode.TERMS_DIFFER.refuse(
                    "digest", "digest is not that of this handover. Read it, and send the digest that comes with it.");
        }
        int signed = database.execute("""
                INSERT INTO handover_signature SELECT id, follows, ?, ?, ? FROM handover WHERE handover_no = ?
                ON CONFLICT DO NOTHING""", by, clock.instant(), note, handoverNo);
        Handover now = get(handoverNo);
        if (!by.equals(now.signedBy())) {
            throw HANDED_OVER.refuse(
                    now.signedBy() == null
                            ? "Another handover was signed after this one was prepared. Prepare a new one."
                            : "This handover was signed by " + now.signedBy() + ".");
        }
        return new Created<>(now, signed == 0);
    }

    public Handover get(String handoverNo) {
        return find(handoverNo).orElseThrow(() -> Refusal.notFound("such handover"));
    }

    private Optional<Handover> find(String handoverNo) {
        return database.select(SELECT.formatted("content,") + " WHERE handover_no = ?", handoverNo)
                .find(row -> Handover.read(row, true));
    }

    /** Newest first, without their content. The cursor is a handover's number. */
    public Page<Handover> list(@Nullable String cursor, int limit) {
        return new Conditions()
                .and("h.id < (SELECT id FROM handover WHERE handover_no = ?)", cursor)
                .select(database, SELECT.formatted(""), "ORDER BY h.id DESC")
                .page(limit, row -> Handover.read(row, false), Handover::handoverNo);
    }
}
