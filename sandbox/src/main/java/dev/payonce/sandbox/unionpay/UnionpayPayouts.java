package dev.payonce.sandbox.unionpay;

import dev.payonce.sandbox.books.Opening;
import dev.payonce.sandbox.books.Payout;
import dev.payonce.sandbox.books.Payouts;
import dev.payonce.sandbox.network.Transfers;
import dev.payonce.sandbox.script.Cue;
import dev.payonce.sandbox.store.Json;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** UnionPay's payouts to a bank card. The sandbox's merchants have field encryption switched off. */
final class UnionpayPayouts {
    static final String BUSINESS = "000401";

    private static final Pattern INFO_FIELD = Pattern.compile("[{&](\\w+)=([^&}]+)");

    private UnionpayPayouts() {}

    static ObjectNode send(UnionpayRequest request, Transfers transfers, Cue cue) {
        request.required("bizType", BUSINESS::equals);
        request.required("channelType", "07"::equals);
        request.required("accType", "01"::equals);
        request.required("currencyCode", "156"::equals);
        var wanted = new Payout.Request(
                request.reference(),
                request.amountFen(),
                request.required("accNo", card -> card.matches("\\d{13,19}")),
                holder(request),
                request.backUrl());
        Payouts.Sending sending =
                transfers.send(request.account(), wanted, cue).orElseThrow(Code.SHORT_BALANCE::rejection);
        if (sending.result() != Opening.Result.NEW) {
            throw Code.DUPLICATE.rejection();
        }
        if (sending.payout().state() == Payout.State.FAILED) {
            throw code(sending.payout()).rejection();
        }
        return Code.SUCCESS.into(Json.object()).put("queryId", sending.payout().providerNumber());
    }

    /** As in a query's answer and a callback. */
    static ObjectNode describe(Payout payout) {
        ObjectNode fields = Transactions.named(
                        payout.request().reference(), payout.providerNumber(), payout.amountFen())
                .put("txnType", "12")
                .put("txnSubType", "00")
                .put("bizType", BUSINESS);
        return payout.paidAtMs() == 0 ? fields : Transactions.settled(fields, payout.paidAtMs());
    }

    /** No failure is 01, which for a payout means that the outcome is not known. */
    static Code code(Payout payout) {
        return switch (payout.state()) {
            case WAITING, PROCESSING -> Code.IN_PROGRESS;
            case SUCCEEDED, BOUNCED -> Code.SUCCESS;
            case FAILED, CANCELLED ->
                switch (payout.course().failure()) {
                    case BALANCE -> Code.SHORT_BALANCE;
                    case RECIPIENT -> Code.BAD_CARD;
                    case UNCONFIRMED, OTHER -> Code.DECLINED;
                };
        };
    }

    /** {@code customerInfo} is <code>{k=v&amp;k=v}</code> in Base64, with the holder's name or identity document. */
    private static @Nullable String holder(UnionpayRequest request) {
        String text;
        try {
            text = new String(
                    Base64.getDecoder().decode(request.required("customerInfo", _ -> true)), request.charset());
        } catch (IllegalArgumentException _) {
            throw Code.BAD_FORMAT.about("customerInfo");
        }
        Map<String, String> info = new HashMap<>();
        INFO_FIELD.matcher(text).results().forEach(field -> info.put(field.group(1), field.group(2)));
        boolean identified =
                info.containsKey("customerNm") || info.keySet().containsAll(Set.of("certifTp", "certifId"));
        if (!text.endsWith("}") || !identified) {
            throw Code.BAD_FORMAT.about("customerInfo");
        }
        return info.get("customerNm");
    }
}
