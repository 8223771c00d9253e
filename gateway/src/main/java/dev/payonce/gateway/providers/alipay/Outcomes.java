package dev.payonce.gateway.providers.alipay;

import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.Outcome.Declined;
import dev.payonce.gateway.core.instruction.Outcome.Hinted;
import dev.payonce.gateway.core.instruction.Outcome.NotFound;
import dev.payonce.gateway.core.instruction.Outcome.Rejected;
import dev.payonce.gateway.core.instruction.Outcome.Unknown;
import dev.payonce.gateway.core.instruction.Outcome.Waiting;
import java.util.Map;
import java.util.Optional;

/** What each of Alipay's verified messages about a trade means. Whatever is not listed here is unknown. */
final class Outcomes {
    static final String NO_SUCH_TRADE = "ACQ.TRADE_NOT_EXIST";

    private Outcomes() {}

    static Outcome ofPay(Answer answer) {
        return switch (answer.result()) {
            // The debit can still be rolled back after this answer, so only a query proves it.
            case Answer.OK -> new Hinted(null);
            case "10003" -> new Waiting();
            // A throttled order is sent again. A pay code never is, so this ends it.
            case "40005" -> new Rejected(answer.code());
            default -> ofRefusedCharge(answer);
        };
    }

    /** {@code field} is where the answer has what the payer needs, which goes under the same name in the action. */
    static Outcome ofOrder(Answer answer, String field) {
        if (!answer.result().equals(Answer.OK)) {
            return ofRefusedCharge(answer);
        }
        Optional<String> value = answer.fields().token(field);
        return value.isPresent() && answer.fields().has("out_trade_no")
                ? new Waiting(Map.of(field, value.get()))
                : new Unknown("an order without out_trade_no or " + field);
    }

    private static Outcome ofRefusedCharge(Answer answer) {
        return switch (answer.result()) {
            case "ACQ.TRADE_HAS_SUCCESS" -> new Hinted(null);
            case "ACQ.TRADE_HAS_CLOSE", "ACQ.PAYMENT_AUTH_CODE_INVALID" -> new Declined(answer.code());
            // These leave a trade open that the buyer could still pay in the wallet.
            case "ACQ.BUYER_BALANCE_NOT_ENOUGH",
                    "ACQ.BUYER_BANKCARD_BALANCE_NOT_ENOUGH",
                    "ACQ.NO_PAYMENT_INSTRUMENTS_AVAILABLE",
                    "ACQ.PAYMENT_FAIL",
                    "ACQ.PAYMENT_REQUEST_HAS_RISK",
                    "ACQ.PULL_MOBILE_CASHIER_FAIL",
                    "ACQ.MOBILE_PAYMENT_SWITCH_OFF",
                    "ACQ.ERROR_BALANCE_PAYMENT_DISABLE",
                    "ACQ.BUYER_ENABLE_STATUS_FORBID",
                    "ACQ.BUYER_PAYMENT_AMOUNT_DAY_LIMIT_ERROR",
                    "ACQ.BUYER_PAYMENT_AMOUNT_MONTH_LIMIT_ERROR" -> new Declined(answer.code(), true);
            case "ACQ.INVALID_PARAMETER",
                    "ACQ.ACCESS_FORBIDDEN",
                    "ACQ.PARTNER_ERROR",
                    "ACQ.EXIST_FORBIDDEN_WORD",
                    "ACQ.TOTAL_FEE_EXCEED",
                    "ACQ.BUYER_SELLER_EQUAL",
                    "ACQ.SELLER_BEEN_BLOCKED",
                    "ACQ.BEYOND_PAY_RESTRICTION",
                    "ACQ.INVALID_STORE_ID",
                    "ACQ.BUYER_NOT_EXIST" -> new Rejected(answer.code());
            default -> otherwise(answer);
        };
    }

    static Outcome ofQuery(Answer answer) {
        return switch (answer.result()) {
            case Answer.OK -> ofStatus(answer, "send_pay_date");
            case NO_SUCH_TRADE -> new NotFound();
            default -> answer.unknown();
        };
    }

    static Outcome ofStatus(Answer answer, String timeField) {
        return switch (answer.fields().get("trade_status")) {
            case "TRADE_SUCCESS", "TRADE_FINISHED" -> answer.succeeded("out_trade_no", "total_amount", timeField);
            case "WAIT_BUYER_PAY" -> new Waiting();
            // Also said of a trade that was paid and refunded in full. The rules never undo a success for it.
            case "TRADE_CLOSED" -> answer.ended("TRADE_CLOSED");
            default -> new Unknown("trade_status " + answer.fields().quote("trade_status"));
        };
    }

    static Outcome ofClose(Answer answer) {
        return switch (answer.result()) {
            case Answer.OK -> answer.ended("TRADE_CLOSED");
            case NO_SUCH_TRADE -> new NotFound();
            case "ACQ.TRADE_STATUS_ERROR", "ACQ.REASON_TRADE_STATUS_INVALID", "ACQ.REASON_ILLEGAL_STATUS" ->
                new Hinted(null);
            default -> otherwise(answer);
        };
    }

    static Outcome ofCancel(Answer answer) {
        String retry = answer.fields().get("retry_flag");
        if (retry.equals("Y")) {
            return new Unknown("retry_flag Y");
        }
        return switch (answer.result()) {
            case Answer.OK -> retry.equals("N") ? ofCancelAction(answer) : new Unknown("no retry_flag");
            case NO_SUCH_TRADE -> new NotFound();
            case "ACQ.SELLER_BALANCE_NOT_ENOUGH",
                    "ACQ.TRADE_CANCEL_TIME_OUT",
                    "ACQ.CANCEL_NOT_ALLOWED",
                    "ACQ.TRADE_HAS_FINISHED",
                    "ACQ.REASON_TRADE_BEEN_FREEZEN",
                    "ACQ.REASON_TRADE_REFUND_FEE_ERR" -> new Rejected(answer.code());
            default -> otherwise(answer);
        };
    }

    private static Outcome ofCancelAction(Answer answer) {
        return switch (answer.fields().get("action")) {
            case "close", "refund" -> answer.ended("CANCELLED");
            // A cancel succeeds for a number that Alipay has not seen, and may not stop it from arriving.
            case "" -> new NotFound();
            default -> new Unknown("action " + answer.fields().quote("action"));
        };
    }

    static Outcome otherwise(Answer answer) {
        return answer.turnedAway() ? new Rejected(answer.code()) : answer.unknown();
    }
}
