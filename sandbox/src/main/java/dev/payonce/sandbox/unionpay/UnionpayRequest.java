package dev.payonce.sandbox.unionpay;

import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.books.Reference;
import dev.payonce.sandbox.store.Json;
import dev.payonce.sandbox.wire.Urls;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A request's fields, and the formats they must have. */
record UnionpayRequest(Account account, Map<String, String> fields, Charset charset) {
    private static final Predicate<String> ORDER_ID =
            Pattern.compile("[0-9A-Za-z]{8,40}").asMatchPredicate();
    private static final Predicate<String> FEN =
            Pattern.compile("(?!0+$)\\d{1,12}").asMatchPredicate();
    private static final Predicate<String> RESERVED =
            Pattern.compile("[^&{}\\[\\]\"']{1,1024}").asMatchPredicate();
    private static final List<String> ECHOED = List.of(
            "encoding", "txnType", "txnSubType", "bizType", "orderId", "txnTime", "txnAmt", "reqReserved", "origQryId");

    String required(String name, Predicate<String> wellFormed) {
        String value = fields.get(name);
        if (value == null) {
            throw Code.MISSING_FIELD.about(name);
        }
        if (!wellFormed.test(value)) {
            throw Code.BAD_FORMAT.about(name);
        }
        return value;
    }

    Instant time(String name) {
        return Transactions.parseTime(required(name, _ -> true)).orElseThrow(() -> Code.BAD_FORMAT.about(name));
    }

    /** {@code orderId} and {@code txnTime} together name a transaction. */
    Reference reference() {
        time("txnTime");
        return new Reference(required("orderId", ORDER_ID), fields.getOrDefault("txnTime", ""));
    }

    long amountFen() {
        return Long.parseLong(required("txnAmt", FEN));
    }

    String backUrl() {
        return required("backUrl", Urls::isWeb);
    }

    @Nullable
    String reserved() {
        return fields.containsKey("reqReserved") ? required("reqReserved", RESERVED) : null;
    }

    /** Adds the request's own fields to an answer that lacks them. */
    ObjectNode echo(ObjectNode answer) {
        ECHOED.stream()
                .filter(name -> !answer.has(name))
                .forEach(name -> Json.putIfPresent(answer, name, fields.get(name)));
        return answer;
    }
}
