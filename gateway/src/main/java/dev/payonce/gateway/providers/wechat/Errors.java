package dev.payonce.gateway.providers.wechat;

import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.Outcome.Declined;
import dev.payonce.gateway.core.instruction.Outcome.Hinted;
import dev.payonce.gateway.core.instruction.Outcome.NotFound;
import dev.payonce.gateway.core.instruction.Outcome.Rejected;
import dev.payonce.gateway.core.instruction.Outcome.Stuck;
import dev.payonce.gateway.core.instruction.Outcome.Unknown;
import dev.payonce.gateway.core.instruction.Outcome.Waiting;
import org.jspecify.annotations.Nullable;

/** What an error code means, by the call that it answers. WeChat Pay spells codes with and without underscores. */
enum Errors {
    PAY_CODE,
    ORDER,
    QUERY,
    /** A close or a reversal. */
    STOP,
    REFUND,
    REFUND_QUERY,
    TRANSFER,
    TRANSFER_QUERY;

    Outcome signed(int status, String code) {
        Outcome listed = null;
        if (status / 100 == 4 && status != 429) {
            listed = refusal(code);
        } else if (status / 100 == 2 && this == PAY_CODE && code.equals("USERPAYING")) {
            listed = new Waiting();
        }
        return listed != null ? listed : unknown(status, code);
    }

    /** Anything on the way could have written an unsigned error, so it can prompt a query but cannot end anything. */
    Outcome unsigned(int status, String code) {
        Outcome outcome = signed(status, code);
        return switch (outcome) {
            case NotFound _, Hinted _, Unknown _ -> outcome;
            case Stuck _ when this == TRANSFER -> outcome;
            // WeChat Pay does not sign for a caller whom it could not identify.
            case Rejected _ when status == 401 -> this == REFUND ? new Stuck(code) : outcome;
            case Waiting _ -> new Hinted(null);
            default -> this == REFUND ? unknown(status, code) : new Hinted(code);
        };
    }

    private @Nullable Outcome refusal(String code) {
        String key = code.replace("_", "");
        return switch (key) {
            case "SIGNERROR", "NOAUTH", "APPIDMCHIDNOTMATCH", "MCHNOTEXISTS" ->
                this == TRANSFER ? new Stuck(code) : new Rejected(code);
            default ->
                switch (this) {
                    case PAY_CODE -> payCode(key, code);
                    case ORDER -> order(key, code);
                    case QUERY -> key.equals("ORDERNOTEXIST") ? new NotFound() : null;
                    case STOP -> stop(key, code);
                    case REFUND -> refund(key, code);
                    case REFUND_QUERY -> key.equals("RESOURCENOTEXISTS") ? new NotFound() : null;
                    case TRANSFER -> transfer(key, code);
                    case TRANSFER_QUERY -> key.equals("NOTFOUND") ? new NotFound() : null;
                };
        };
    }

    private static @Nullable Outcome payCode(String key, String code) {
        return switch (key) {
            case "USERPAYING" -> new Waiting();
            // A pay code is sent only once, so this charge cannot be what spent it.
            case "AUTHCODEINVALID", "AUTHCODEEXPIRE", "AUTHCODEERROR", "ORDERCLOSED", "ORDERREVERSED" ->
                new Declined(code);
            case "NOTENOUGH", "TRADEERROR", "ACCOUNTERROR", "RULELIMIT", "NOTSUPORTCARD", "BUYERMISMATCH" ->
                new Hinted(code);
            // Payers have been charged in spite of these.
            case "PARAMERROR", "INVALIDREQUEST" -> new Hinted(code);
            case "ORDERPAID", "OUTTRADENOUSED" -> new Hinted(null);
            default -> null;
        };
    }

    private static @Nullable Outcome order(String key, String code) {
        return switch (key) {
            case "ORDERCLOSED" -> new Declined(code);
            case "ORDERPAID", "OUTTRADENOUSED" -> new Hinted(null);
            case "PARAMERROR", "INVALIDREQUEST", "TRADEERROR", "ACCOUNTERROR", "RULELIMIT", "OPENIDMISMATCH" ->
                new Rejected(code);
            default -> null;
        };
    }

    private static @Nullable Outcome stop(String key, String code) {
        return switch (key) {
            case "ORDERCLOSED", "ORDERREVERSED" -> new Declined(code);
            case "ORDERPAID" -> new Hinted(null);
            case "ORDERNOTEXIST" -> new NotFound();
            case "PARAMERROR", "INVALIDREQUEST", "TRADEERROR", "RULELIMIT", "NOTENOUGH", "REVERSEEXPIRE" ->
                new Rejected(code);
            default -> null;
        };
    }

    private static @Nullable Outcome refund(String key, String code) {
        return switch (key) {
            // With no such payment, or no wallet to pay into, no copy of this request can be paid out.
            case "RESOURCENOTEXISTS", "USERACCOUNTABNORMAL" -> new Declined(code);
            case "NOTENOUGH" -> new Stuck(code);
            // These say nothing of an earlier copy, which may be why the payment is "already refunded in full".
            case "PARAMERROR", "INVALIDREQUEST", "TRADEOVERDUE", "REQUESTBLOCKED" -> new Rejected(code);
            default -> null;
        };
    }

    /** WeChat Pay warns that no error proves a transfer failed, so the most that one can do is call a person. */
    private static @Nullable Outcome transfer(String key, String code) {
        return switch (key) {
            case "NOTENOUGH", "PARAMERROR", "INVALIDREQUEST" -> new Stuck(code);
            default -> null;
        };
    }

    private static Outcome unknown(int status, String code) {
        return new Unknown(("HTTP " + status + " " + code).strip());
    }
}
