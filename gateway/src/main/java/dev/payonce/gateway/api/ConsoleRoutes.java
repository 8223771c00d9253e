package dev.payonce.gateway.api;

import static dev.payonce.gateway.api.ApprovalRule.NO_APPROVAL;
import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.core.api.Scope.MANAGE;
import static dev.payonce.gateway.core.api.Scope.PAYOUT;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.REFUND;

import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.acquiring.payment.PaymentTable;
import dev.payonce.gateway.acquiring.payout.Payout;
import dev.payonce.gateway.acquiring.payout.PayoutId;
import dev.payonce.gateway.acquiring.payout.PayoutTable;
import dev.payonce.gateway.infra.value.OrderNo;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.operations.console.Inquiries;
import dev.payonce.gateway.operations.console.LedgerEntries;
import dev.payonce.gateway.operations.console.Search;
import dev.payonce.gateway.operations.console.Totals;
import io.helidon.webserver.http.HttpRouting;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** The calls that the console's pages need beyond each feature's own. Programs may use them too. */
public record ConsoleRoutes(
        Totals totals,
        Search search,
        LedgerEntries entries,
        Inquiries inquiries,
        PaymentTable payments,
        PayoutTable payouts) {

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.get("/v1/totals", guard.allow(this::figures, READ))
                .get("/v1/search", guard.allow(call -> list(call, search.within(call.merchant(), number(call))), READ))
                .get("/v1/admin/search", guard.allow(call -> list(call, search.everywhere(number(call))), ADMIN))
                .get(
                        "/v1/payments/{order_no}/entries",
                        guard.allow(
                                call -> entries(
                                        call, payment(call).id().orderNo().value()),
                                READ))
                .get(
                        "/v1/payouts/{payout_no}/entries",
                        guard.allow(call -> entries(call, payout(call).id().reference()), READ))
                .post(
                        "/v1/payments/{order_no}/inquiries",
                        guard.allow(
                                call -> ask(call, () -> inquiries.about(payment(call))), NO_APPROVAL, REFUND, MANAGE))
                .post(
                        "/v1/payouts/{payout_no}/inquiries",
                        guard.allow(
                                call -> ask(call, () -> inquiries.about(payout(call))), NO_APPROVAL, PAYOUT, MANAGE));
    }

    private void figures(Call call) {
        call.query();
        call.answer(totals.of(call.merchant()));
    }

    private void entries(Call call, String reference) {
        list(call, entries.about(call.merchant(), reference));
    }

    private static void ask(Call call, Supplier<List<String>> asking) {
        call.body(Set.of());
        call.answer(202, Map.of("asked", asking.get()));
    }

    private static void list(Call call, List<?> all) {
        call.answer(new Page<>(all, null));
    }

    private static String number(Call call) {
        String number = call.query("number").text("number");
        if (number == null) {
            throw Refusal.invalid("number", "is required");
        }
        return number;
    }

    private Payment payment(Call call) {
        call.query();
        return payments.get(new PaymentId(call.merchant(), new OrderNo(call.path("order_no"))));
    }

    private Payout payout(Call call) {
        call.query();
        return payouts.get(new PayoutId(call.merchant(), call.path("payout_no")));
    }
}
