package dev.payonce.sandbox.alipay;

import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.books.Credit;
import dev.payonce.sandbox.books.Opening;
import dev.payonce.sandbox.books.Reference;
import dev.payonce.sandbox.books.Standing;
import dev.payonce.sandbox.books.Terms;
import dev.payonce.sandbox.books.Trade;
import dev.payonce.sandbox.network.Network;
import dev.payonce.sandbox.store.Json;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * A request whose signature has been verified.
 *
 * @param charset decides the signed bytes, in both directions
 * @param content the parsed {@code biz_content}
 */
record AlipayRequest(Account account, Map<String, String> parameters, Charset charset, JsonNode content) {
    private static final Pattern NUMBER = Pattern.compile("\\w{1,64}");
    private static final Pattern YUAN = Pattern.compile("\\d{1,9}(\\.\\d{1,2})?");
    private static final Pattern TIMEOUT = Pattern.compile("([1-9]\\d{0,4})([mhd])");
    private static final long MAX_FEN = 100_000_000_00L;
    private static final int MAX_SUBJECT_LENGTH = 256;
    private static final Duration MAX_LIFETIME = Duration.ofDays(15);
    private static final Duration QR_LIFETIME = Duration.ofHours(2);
    private static final Duration PAY_CODE_LIFETIME = Duration.ofHours(3);

    String method() {
        return parameters.getOrDefault("method", "");
    }

    Optional<String> optional(String field) {
        return Optional.ofNullable(Json.text(content, field)).filter(text -> !text.isEmpty());
    }

    String required(String field) {
        return optional(field).orElseThrow(() -> AlipayError.parameter(field + " is required"));
    }

    String number(String field) {
        String number = required(field);
        if (!NUMBER.matcher(number).matches()) {
            throw AlipayError.parameter(field + " must be at most 64 letters, digits and underscores");
        }
        return number;
    }

    long fen(String field) {
        String yuan = required(field);
        long fen = YUAN.matcher(yuan).matches()
                ? new BigDecimal(yuan).movePointRight(2).longValueExact()
                : 0;
        if (fen < 1 || fen > MAX_FEN) {
            throw AlipayError.parameter(field + " must be from 0.01 to 100000000 yuan, with two decimals at most");
        }
        return fen;
    }

    /** Opens the trade that the request describes, or finds it again while it is still open. */
    Trade open(Network network, Terms.Kind kind) {
        Opening opening = opening(network, kind);
        if (opening.result() == Opening.Result.NEW) {
            return opening.trade();
        }
        return switch (Trades.status(opening.trade().standing())) {
            case WAIT_BUYER_PAY -> opening.trade();
            case TRADE_SUCCESS -> throw AlipayError.business("TRADE_HAS_SUCCESS", "交易已被支付");
            case TRADE_CLOSED -> throw AlipayError.business("TRADE_HAS_CLOSE", "交易已经关闭");
        };
    }

    /** Opens the trade that the request describes, or finds it again in whatever state. */
    Opening opening(Network network, Terms.Kind kind) {
        String subject = required("subject");
        if (subject.length() > MAX_SUBJECT_LENGTH) {
            throw AlipayError.parameter("subject must be at most " + MAX_SUBJECT_LENGTH + " characters");
        }
        if (!optional("seller_id").orElse(account.payee()).equals(account.payee())) {
            throw AlipayError.business("PARTNER_ERROR", "seller_id is not this app's");
        }
        var terms = new Terms(
                kind,
                Reference.of(number("out_trade_no")),
                fen("total_amount"),
                subject,
                optional("passback_params").orElse(null),
                kind == Terms.Kind.PAY_CODE ? required("auth_code") : null,
                parameters.get("notify_url"),
                credit());
        Opening opening = network.open(
                account, terms, expiry(kind, network.clock().instant()).toEpochMilli());
        Standing trade = opening.trade().standing();
        return switch (opening.result()) {
            case NEW, REPEATED -> opening;
            case CODE_SPENT -> throw AlipayError.business("PAYMENT_AUTH_CODE_INVALID", "付款码已被使用");
            case NUMBER_USED ->
                throw kind == Terms.Kind.PAY_CODE && trade.terms().kind() == Terms.Kind.QR
                        ? AlipayError.business("APPLY_PC_MERCHANT_CODE_ERROR", "该订单号已申请二维码")
                        : AlipayError.business("CONTEXT_INCONSISTENT", "交易信息被篡改");
        };
    }

    boolean asksFor(String field) {
        return content.path("query_options")
                .valueStream()
                .anyMatch(option -> option.asString("").equals(field));
    }

    private Credit credit() {
        boolean barred = List.of(optional("disable_pay_channels").orElse("").split(",", -1))
                .contains("credit_group");
        JsonNode extended = content.path("extend_params");
        String count = Json.text(extended, "hb_fq_num");
        if (count == null) {
            return barred ? new Credit(true, 0, false) : Credit.UNASKED;
        }
        String share = String.valueOf(Json.text(extended, "hb_fq_seller_percent"));
        if (barred || !count.matches("3|6|12") || !share.matches("0|100")) {
            throw AlipayError.parameter(
                    "instalments need credit, an hb_fq_num of 3, 6 or 12, and an hb_fq_seller_percent of 0 or 100");
        }
        return new Credit(false, Integer.parseInt(count), share.equals("100"));
    }

    /** {@code time_expire} beats the relative timeouts, and a QR code never outlives two hours. */
    private Instant expiry(Terms.Kind kind, Instant now) {
        Instant wanted = optional("time_expire")
                .map(time -> Trades.parseTime(time)
                        .orElseThrow(() -> AlipayError.parameter("time_expire must be yyyy-MM-dd HH:mm:ss")))
                .or(() -> timeout("qr_code_timeout_express")
                        .or(() -> timeout("timeout_express"))
                        .map(now::plus))
                .orElse(now.plus(kind == Terms.Kind.PAY_CODE ? PAY_CODE_LIFETIME : MAX_LIFETIME));
        return kind == Terms.Kind.QR ? Collections.min(List.of(wanted, now.plus(QR_LIFETIME))) : wanted;
    }

    private Optional<Duration> timeout(String field) {
        return optional(field).map(text -> {
            Matcher parts = TIMEOUT.matcher(text);
            if (parts.matches()) {
                Duration timeout = Duration.parse((parts.group(2).equals("d") ? "P" : "PT") + text);
                if (timeout.compareTo(MAX_LIFETIME) <= 0) {
                    return timeout;
                }
            }
            throw AlipayError.parameter(field + " must be from 1m to 15d");
        });
    }
}
