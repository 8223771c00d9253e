package dev.payonce.gateway.providers.wechat;

import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.Outcome.Declined;
import dev.payonce.gateway.core.instruction.Outcome.Stuck;
import dev.payonce.gateway.core.instruction.Outcome.Succeeded;
import dev.payonce.gateway.core.instruction.Outcome.Unknown;
import dev.payonce.gateway.core.instruction.Outcome.Waiting;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.infra.value.Fund;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the state in a well-signed trade or refund means. A message that does not name its subject means nothing. */
final class States {
    private States() {}

    /** WeChat Pay wants even a failed pay code reversed. */
    static ProviderReport payCode(Message message) {
        return trade(message, new Declined("PAYERROR", true));
    }

    /** A payer whose card was refused can pay the same order with another. */
    static ProviderReport order(Message message) {
        return trade(message, new Waiting());
    }

    private static ProviderReport trade(Message message, Outcome payError) {
        ReportedTerms echo = tradeEcho(message);
        String state = message.word("trade_state");
        Outcome outcome = switch (state) {
            // REFUND was paid, whatever has become of the refund.
            case "SUCCESS", "REFUND" -> success(message, "transaction_id", echo);
            case "NOTPAY", "USERPAYING", "ACCEPT" -> new Waiting();
            case "PAYERROR" -> payError;
            case "CLOSED", "REVOKED" -> new Declined(state);
            default -> unlisted(state);
        };
        return about(message, echo, outcome);
    }

    static ProviderReport refund(Message message) {
        return refund(message, message.word("status"));
    }

    private static ProviderReport refund(Message message, String state) {
        var echo =
                new ReportedTerms(message.text("out_refund_no"), message.text("mchid"), message.amount("refund"), null);
        Outcome outcome = switch (state) {
            case "SUCCESS" -> success(message, "refund_id", echo);
            case "PROCESSING" -> new Waiting();
            case "ABNORMAL" -> new Stuck(state);
            case "CLOSED" -> new Declined(state);
            default -> unlisted(state);
        };
        return about(message, echo, outcome);
    }

    /** {@code unconfirmed} is what it means that the recipient has yet to confirm. */
    static ProviderReport transfer(Message message, Outcome unconfirmed) {
        var echo = new ReportedTerms(
                message.text("out_bill_no"), message.text("mch_id"), message.fen("transfer_amount"), null);
        String id = message.text("transfer_bill_no");
        String state = message.word("state");
        String reason = message.word("fail_reason");
        Outcome outcome = switch (state) {
            case "SUCCESS" ->
                id == null || echo.amount() == null
                        ? new Unknown("a success without a readable transfer_bill_no and amount")
                        : new Succeeded(id, message.time("update_time"));
            case "WAIT_USER_CONFIRM" -> unconfirmed;
            case "ACCEPTED", "PROCESSING", "TRANSFERING", "CANCELING" -> new Waiting();
            case "FAIL", "CANCELLED" -> new Declined(reason.isEmpty() ? state : reason);
            default -> unlisted(state);
        };
        return about(message, echo, message.garbles("mch_id") ? new Unknown("no readable subject") : outcome);
    }

    /** A close is confirmed by an empty answer, and a reversal by one that repeats the number. */
    static ProviderReport stopped(int status, Message message, String state) {
        if (status == 204) {
            return message.report(new Declined(state));
        }
        boolean confirmed = status == 200
                && (message.at("trade_state").isMissingNode() || order(message).outcome() instanceof Declined);
        return about(message, tradeEcho(message), confirmed ? new Declined(state) : new Unknown("not confirmed"));
    }

    /** A callback's resource. Pay codes have no callbacks, so a trade here is an order. */
    static ProviderReport event(@Nullable String type, Message resource) {
        if (type != null && type.startsWith("TRANSACTION.")) {
            return order(resource);
        }
        if (type != null && type.startsWith("REFUND.")) {
            return refund(resource, resource.word("refund_status"));
        }
        if (type != null && type.startsWith("MCHTRANSFER.")) {
            return transfer(resource, new Waiting());
        }
        return resource.report(new Unknown("unlisted event"));
    }

    private static ReportedTerms tradeEcho(Message message) {
        return new ReportedTerms(
                message.text("out_trade_no"), message.text("mchid"), message.amount("total"), message.text("attach"));
    }

    private static Outcome success(Message message, String idField, ReportedTerms echo) {
        String id = message.text(idField);
        return id == null || echo.amount() == null
                ? new Unknown("a success without a readable " + idField + " and amount")
                : new Succeeded(id, message.time("success_time"), funding(message));
    }

    /** A coupon that nobody has paid for in advance, {@code NOCASH}, comes out of what the merchant is credited. */
    private static List<Fund> funding(Message message) {
        Stream<Fund> own = WeChatPay.PROTOCOL
                .provider()
                .fundOf(message.word("bank_type"))
                .map(fund -> fund.worth(message.amount("payer_total")))
                .stream();
        Stream<Fund> coupons = message.at("promotion_detail")
                .valueStream()
                .map(detail -> new Message("", detail))
                .flatMap(coupon -> Fund.of(
                        coupon.word("type").equals("NOCASH") ? Fund.Source.MERCHANT_COUPON : Fund.Source.COUPON,
                        coupon.word("type"))
                        .map(fund -> fund.worth(coupon.fen("amount")))
                        .stream());
        return Stream.concat(own, coupons).limit(Fund.MAX_PARTS).toList();
    }

    private static Outcome unlisted(String state) {
        return new Unknown(state.isEmpty() ? "no readable state" : "unlisted state " + state);
    }

    private static ProviderReport about(Message message, ReportedTerms echo, Outcome outcome) {
        // An unreadable payee or attachment must not pass for one that was left out, which nothing is compared with.
        boolean readable = echo.number() != null && !message.garbles("mchid") && !message.garbles("attach");
        return new ProviderReport(readable ? outcome : new Unknown("no readable subject"), echo, message.raw());
    }
}
