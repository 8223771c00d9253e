package dev.payonce.gateway.storedvalue.transfer;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes this bank's daily statements for its peers. */
record OwnStatements(Database database, InstantSource clock) {
    /** Longer than a booking can exist before it is committed. */
    private static final Duration SAFETY = Duration.ofMinutes(5);

    private static final int PAGE_ROWS = 1000;
    private static final Pattern CURSOR = Pattern.compile("([0-9]{1,15})-([0-9A-Z]{30})");

    private static final String LINES = """
            (SELECT 'sent' AS direction, instruction_no AS own, instruction_no AS number, amount, currency, ended_at,
                 (SELECT provider_ref FROM instruction WHERE merchant_id = :merchant AND no = instruction_no) AS id
             FROM transfer WHERE merchant_id = :merchant AND peer_no = :peer AND status = 'succeeded' AND instruction_no IS NOT NULL
                 AND (ended_at, instruction_no) > (:time, :no) AND ended_at < :end ORDER BY ended_at, instruction_no LIMIT :limit)
            UNION ALL
            (SELECT 'received', id, number, amount, currency, ended_at, id
             FROM incoming_transfer WHERE merchant_id = :merchant AND peer_no = :peer AND state = 'credited'
                 AND (ended_at, id) > (:time, :no) AND ended_at < :end ORDER BY ended_at, id LIMIT :limit)
            ORDER BY ended_at, own LIMIT :limit""";

    /** Refuses a day to which something may still be added, so a statement never changes once it has been given. */
    static void requireOver(LocalDate date, Instant now) {
        if (now.isBefore(Beijing.start(date.plusDays(1)).plus(SAFETY))) {
            throw TransferProblems.DAY_NOT_OVER.refuse("A statement is ready at 00:05, Beijing time, on the next day.");
        }
    }

    StatementPage page(PeerId reader, Message.OfStatement request) {
        LocalDate date = request.date();
        requireOver(date, clock.instant());
        Matcher cursor = CURSOR.matcher(requireNonNullElse(request.cursor(), ""));
        boolean continued = cursor.matches();
        if (!continued && request.cursor() != null) {
            throw Refusal.invalid("cursor", "is not one that this statement returned");
        }
        List<StatementPage.Line> rows = database.with(handle -> handle.createQuery(LINES)
                .bind("merchant", reader.merchant().value())
                .bind("peer", reader.peerNo())
                .bind("time", continued ? Instant.ofEpochMilli(Long.parseLong(cursor.group(1))) : Beijing.start(date))
                .bind("no", continued ? cursor.group(2) : "")
                .bind("end", Beijing.start(date.plusDays(1)))
                .bind("limit", PAGE_ROWS + 1)
                .map(Row.mapper(row -> new StatementPage.Line(
                        row.constant("direction", StatementPage.Direction.class),
                        row.text("number"),
                        row.text("id"),
                        row.number("amount"),
                        row.text("currency"),
                        row.time("ended_at"))))
                .list());
        Page<StatementPage.Line> page =
                Page.of(rows, PAGE_ROWS, last -> last.bookedAt().toEpochMilli() + "-" + last.writersNumber());
        return new StatementPage(date, page.data(), page.next());
    }
}
