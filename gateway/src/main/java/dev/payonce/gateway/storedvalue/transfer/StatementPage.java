package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Names;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Part of a bank's statement: the transfers with one peer that it booked on one day, in the order of booking. */
record StatementPage(
        LocalDate date, List<Line> rows, @Nullable String next) {
    private static final Pattern DIRECTION = Pattern.compile("sent|received");
    private static final Pattern CURSOR = Pattern.compile("[!-~]{1,128}");

    /** As the statement's writer sees it. */
    enum Direction {
        SENT,
        RECEIVED
    }

    /**
     * @param number the sending bank's
     * @param id the receiving bank's
     */
    record Line(Direction direction, String number, String id, long amount, String currency, Instant bookedAt) {
        String writersNumber() {
            return direction == Direction.SENT ? number : id;
        }

        String readersNumber() {
            return direction == Direction.SENT ? id : number;
        }
    }

    /** @throws IllegalArgumentException if the answer is not one that the protocol allows */
    static StatementPage read(String answer) {
        try {
            JsonNode page = Json.MAPPER.readTree(answer);
            return new StatementPage(
                    LocalDate.parse(page.required("date").asString()),
                    page.required("rows")
                            .asArray()
                            .valueStream()
                            .map(StatementPage::readLine)
                            .toList(),
                    page.hasNonNull("next") ? AnswerFields.text(page, "next", CURSOR) : null);
        } catch (JacksonException | DateTimeParseException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static Line readLine(JsonNode row) {
        return new Line(
                Names.parse(Direction.class, AnswerFields.text(row, "direction", DIRECTION)),
                AnswerFields.text(row, "number", Message.NUMBER),
                AnswerFields.text(row, "id", Message.NUMBER),
                AnswerFields.amount(row),
                AnswerFields.text(row, "currency", AnswerFields.CURRENCY),
                OffsetDateTime.parse(row.required("booked_at").asString()).toInstant());
    }
}
