package dev.payonce.sandbox.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.payonce.sandbox.bills.Day;
import dev.payonce.sandbox.bills.Plant;
import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.books.Accounts;
import dev.payonce.sandbox.books.Books;
import dev.payonce.sandbox.books.Operation;
import dev.payonce.sandbox.books.Provider;
import dev.payonce.sandbox.books.Trade;
import dev.payonce.sandbox.script.Behaviour;
import dev.payonce.sandbox.script.Fault;
import dev.payonce.sandbox.store.Json;
import dev.payonce.sandbox.wire.Problem;
import dev.payonce.sandbox.wire.Urls;
import io.helidon.webserver.http.ServerRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.exc.InvalidFormatException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;

/** The control API's request bodies. */
final class Requests {
    private static final long MAX_AFTER_MS = Duration.ofDays(1).toMillis();

    record Enrolment(Account.@Nullable Mode mode) {}

    record PayCode(
            @Nullable Provider provider,
            @Nullable Behaviour behaviour,
            @Nullable Long afterMs) {}

    record Scan(
            @Nullable String qrCode,
            @Nullable String prepayId,
            @Nullable String h5Url,
            @Nullable String tradeNo,
            @Nullable String number,
            @Nullable String payee,
            @Nullable String orderString,
            @Nullable Map<String, String> payParams,
            @Nullable Behaviour behaviour,
            @Nullable String callback,
            @Nullable Long afterMs,
            @Nullable Boolean force) {}

    record NewFault(
            @Nullable String payee,
            @Nullable Operation operation,
            @Nullable Fault fault,
            @Nullable Integer times,
            @Nullable Long afterMs) {}

    record Callback(
            @Nullable String number,
            @Nullable String payee,
            @Nullable String refundNumber,
            @Nullable Claim state) {}

    enum Claim {
        PAID,
        FAILED,
        UNKNOWN_STATUS
    }

    record Rotation(@Nullable String payee, @Nullable Boolean alternate) {}

    record DayEnd(@Nullable String payee, @Nullable List<@Nullable Difference> plant) {}

    record Difference(
            Plant.@Nullable Kind kind,
            @Nullable String number,
            @Nullable Long amount) {}

    record BillLayout(@Nullable String payee, Day.@Nullable Layout layout) {}

    record PayoutEnd(
            @Nullable String number,
            @Nullable String payee,
            @Nullable String state) {}

    record ClockMove(@Nullable Long offsetMs) {}

    private Requests() {}

    /** An empty body counts as an empty object. */
    static <T> T read(ServerRequest request, Class<T> type) {
        byte[] body = Urls.body(request);
        try {
            return required(
                    "a JSON object", Json.MAPPER.readValue(body.length == 0 ? "{}".getBytes(UTF_8) : body, type));
        } catch (UnrecognizedPropertyException e) {
            throw Problem.invalid("unknown field " + e.getPropertyName());
        } catch (JacksonException e) {
            if (e.getPath().isEmpty()) {
                throw Problem.invalid("the body is not a JSON object: " + e.getOriginalMessage());
            }
            String field = e.getPath().reversed().stream()
                    .map(JacksonException.Reference::getPropertyName)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse("the body");
            throw e instanceof InvalidFormatException wrong
                            && wrong.getTargetType().isEnum()
                    ? notOneOf(
                            field,
                            Stream.of(wrong.getTargetType().getEnumConstants())
                                    .map(constant -> Json.name((Enum<?>) constant)))
                    : Problem.invalid(field + " has the wrong type");
        }
    }

    static <T> T required(String field, @Nullable T value) {
        if (value == null) {
            throw Problem.invalid(field + " is required");
        }
        return value;
    }

    static <E extends Enum<E>> E oneOf(String field, String name, List<E> allowed) {
        return allowed.stream()
                .filter(constant -> Json.name(constant).equals(name))
                .findFirst()
                .orElseThrow(() -> notOneOf(field, allowed.stream().map(Json::name)));
    }

    static @Nullable Long delay(@Nullable Long afterMs) {
        if (afterMs != null && (afterMs < 0 || afterMs > MAX_AFTER_MS)) {
            throw Problem.invalid("after_ms must be from 0 to " + MAX_AFTER_MS);
        }
        return afterMs;
    }

    /** The one trade with this merchant's number. */
    static Trade trade(Books books, String number, @Nullable String payee) {
        List<Trade> trades = books.byNumber(number).stream()
                .filter(trade -> payee == null || trade.order().payee().equals(payee))
                .toList();
        return only(trades, "trade", number);
    }

    static <T> T only(List<T> found, String noun, String number) {
        return switch (found.size()) {
            case 0 -> throw Problem.unknown("no " + noun + " has the number " + number);
            case 1 -> found.getFirst();
            default -> throw Problem.conflict("several " + noun + "s have the number " + number + "; name the payee");
        };
    }

    static Account account(Accounts accounts, @Nullable String payee) {
        return accounts.byPayee(required("payee", payee))
                .orElseThrow(() -> Problem.unknown("no account has the payee " + payee));
    }

    private static Problem notOneOf(String field, Stream<String> names) {
        return Problem.invalid(field + " must be one of " + names.collect(joining(", ")));
    }
}
