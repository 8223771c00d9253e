package dev.payonce.gateway.providers.wechat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Money;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Currency;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** A JSON text from WeChat Pay. Reading it never throws: a field that is not of the expected form reads as absent. */
record Message(String raw, JsonNode json) {
    private static final int MAX_TEXT_LENGTH = 2048;
    private static final Pattern WORD = Pattern.compile("[A-Z][A-Z0-9_]{0,63}");

    static Message of(byte[] body) {
        return of(new String(body, UTF_8));
    }

    static Message of(String raw) {
        try {
            return new Message(raw, Json.MAPPER.readTree(raw));
        } catch (JacksonException | NumberFormatException _) {
            return new Message(raw, MissingNode.getInstance());
        }
    }

    JsonNode at(String field) {
        return json.path(field);
    }

    /** A string that is fit to store: not empty, not huge, and free of control characters. */
    @Nullable
    String text(String field) {
        String text = at(field).stringValue("");
        return text.isEmpty() || text.length() > MAX_TEXT_LENGTH || text.chars().anyMatch(Character::isISOControl)
                ? null
                : text;
    }

    /** Whether the field holds something, but not a {@link #text}. */
    boolean garbles(String field) {
        return json.hasNonNull(field) && !at(field).stringValue("?").isEmpty() && text(field) == null;
    }

    /** A state or an error code, or the empty string. */
    String word(String field) {
        String word = at(field).stringValue("");
        return WORD.matcher(word).matches() ? word : "";
    }

    /** One part of {@code amount}. Some messages leave the currency out, which then is yuan. */
    @Nullable
    Money amount(String part) {
        return money(at("amount").path(part), at("amount").path("currency"));
    }

    /** An amount that stands by itself, and is always in fen. */
    @Nullable
    Money fen(String field) {
        return money(at(field), MissingNode.getInstance());
    }

    private static @Nullable Money money(JsonNode minor, JsonNode currency) {
        if (!minor.isIntegralNumber() || !minor.canConvertToLong()) {
            return null;
        }
        try {
            return new Money(
                    minor.longValue(),
                    currency.isMissingNode() ? Money.CNY : Currency.getInstance(currency.stringValue("")));
        } catch (IllegalArgumentException _) {
            return null;
        }
    }

    @Nullable
    Instant time(String field) {
        try {
            return OffsetDateTime.parse(at(field).stringValue("")).toInstant();
        } catch (DateTimeException _) {
            return null;
        }
    }

    /** A report that does not say what the message is about. */
    ProviderReport report(Outcome outcome) {
        return new ProviderReport(outcome, ReportedTerms.NONE, raw);
    }
}
