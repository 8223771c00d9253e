package dev.payonce.gateway.api;

import static dev.payonce.gateway.api.ApprovalRule.NO_APPROVAL;
import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.core.api.Scope.READ;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.clearing.settlement.Arrangement;
import dev.payonce.gateway.clearing.settlement.BusinessCalendar;
import dev.payonce.gateway.clearing.settlement.Prices;
import dev.payonce.gateway.clearing.settlement.Prices.Price;
import dev.payonce.gateway.clearing.settlement.Settlement;
import dev.payonce.gateway.clearing.settlement.SettlementTerms;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.merchant.Merchants;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.webserver.http.HttpRouting;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The operator's side of settlement: terms, prices and the calendar. A merchant can read its own terms. */
public record SettlementRoutes(
        Settlement settlement, Prices prices, BusinessCalendar calendar, Merchants merchants, InstantSource clock) {
    private static final String MERCHANT = "/v1/admin/merchants/{merchant}";
    private static final int MAX_RATE_BP = 10_000;
    private static final List<String> PAYOUT_FIELDS = List.of("cycle", "provider", "recipient", "through");

    private record TermsView(
            Arrangement arrangement,
            SettlementTerms.Cycle cycle,
            SettlementTerms.@Nullable Destination destination,
            List<Price> prices,
            long version) {}

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.get("/v1/settlement-terms", guard.allow(call -> showTerms(call, call::merchant), READ))
                .get(
                        MERCHANT + "/settlement-terms",
                        guard.allow(call -> showTerms(call, () -> call.merchantIn(merchants)), ADMIN))
                .put(MERCHANT + "/settlement-terms", guard.allow(this::setTerms, this::termsSet, ADMIN))
                .post(MERCHANT + "/prices", guard.allow(this::setPrice, NO_APPROVAL, ADMIN))
                .post(MERCHANT + "/settlements", guard.allow(this::settle, NO_APPROVAL, ADMIN))
                .post("/v1/admin/settlements", guard.allow(this::settleAll, NO_APPROVAL, ADMIN))
                .get("/v1/admin/calendar", guard.allow(this::listDays, ADMIN))
                .put("/v1/admin/calendar/{date}", guard.allow(this::setDay, NO_APPROVAL, ADMIN));
    }

    private void showTerms(Call call, Supplier<MerchantId> whose) {
        call.query();
        MerchantId merchant = whose.get();
        long version = settlement.agreements().version(merchant);
        SettlementTerms terms = settlement.agreements().of(merchant).masked();
        call.answer(
                new TermsView(terms.arrangement(), terms.cycle(), terms.destination(), prices.of(merchant), version));
    }

    private void setTerms(Call call) {
        MerchantId merchant = call.merchantIn(merchants);
        settlement.agreements().set(call.author(), merchant, terms(call, merchant));
        showTerms(call, () -> merchant);
    }

    /** The terms say whose the takings are, and who is paid them. A request that is wrong is refused first. */
    private ApprovalNeed termsSet(Call call) {
        var _ = terms(call, call.merchantIn(merchants));
        return ApprovalNeed.forChange(true);
    }

    private static SettlementTerms terms(Call call, MerchantId merchant) {
        Body body = call.ruleBody("arrangement", "cycle", "provider", "recipient", "through");
        Arrangement arrangement = body.choice("arrangement", Arrangement.class);
        if (arrangement == Arrangement.REMITTED) {
            throw Refusal.invalid("arrangement", "must be direct or collected");
        }
        SettlementTerms.Destination destination = null;
        if (arrangement == Arrangement.COLLECTED) {
            destination = new SettlementTerms.Destination(
                    Text.provider(body),
                    PayoutRoutes.recipient(body),
                    body.has("through") ? body.whole("through", 1, Long.MAX_VALUE) : merchant.value());
        } else {
            PAYOUT_FIELDS.stream().filter(body::has).findFirst().ifPresent(field -> {
                throw Refusal.invalid(field, "is only for a collected merchant");
            });
        }
        SettlementTerms.Cycle cycle =
                body.has("cycle") ? body.choice("cycle", SettlementTerms.Cycle.class) : SettlementTerms.Cycle.T1;
        return new SettlementTerms(arrangement, cycle, destination);
    }

    private void setPrice(Call call) {
        Body body = call.ruleBody("provider", "effective_from", "rate_bp");
        var price = new Price(
                Text.provider(body),
                body.date("effective_from"),
                body.has("rate_bp") ? (int) body.whole("rate_bp", 0, MAX_RATE_BP) : null);
        prices.set(call.author(), call.merchantIn(merchants), price);
        call.answer(price);
    }

    private void settle(Call call) {
        LocalDate date = call.body(Set.of("date")).date("date");
        call.answer(new Page<>(settlement.settle(call.merchantIn(merchants), date), null));
    }

    private void settleAll(Call call) {
        call.answer(settlement.settleAll(call.body(Set.of("date")).date("date")));
    }

    private void listDays(Call call) {
        LocalDate from = requireNonNullElse(call.query("from").date("from"), Beijing.date(clock.instant()));
        call.answer(new Page<>(calendar.entered(from, from.plusYears(2)), null));
    }

    private void setDay(Call call) {
        Body body = call.ruleBody("working", "name");
        if (!body.has("working")) {
            throw Refusal.invalid("working", "is required");
        }
        var day = new BusinessCalendar.Day(
                Text.date("date", call.path("date")), body.flag("working"), body.textOrNull("name", 64));
        calendar.put(call.author(), day.date(), day);
        call.answer(day);
    }
}
