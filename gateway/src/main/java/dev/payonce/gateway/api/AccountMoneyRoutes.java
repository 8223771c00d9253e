package dev.payonce.gateway.api;

import static dev.payonce.gateway.api.ApprovalRule.NO_APPROVAL;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.STORED_VALUE;

import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.AccountTable;
import dev.payonce.gateway.storedvalue.account.Adjustment;
import dev.payonce.gateway.storedvalue.account.Adjustments;
import dev.payonce.gateway.storedvalue.account.Hold;
import dev.payonce.gateway.storedvalue.account.Holds;
import dev.payonce.gateway.storedvalue.account.TopUpPayments;
import io.helidon.webserver.http.HttpRouting;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code /v1/top-ups}, {@code /v1/withdrawals} and {@code /v1/holds}. None takes a pay code, so none is a till's. */
public record AccountMoneyRoutes(AccountTable accounts, Adjustments adjustments, Holds holds) {
    private static final int MAX_NOTE_CHARS = 127;
    private static final Set<String> TOP_UP = Set.of("top_up_no", "account_no", "amount", "bonus", "note");
    private static final Set<String> WITHDRAWAL = Set.of("withdrawal_no", "account_no", "amount", "note");

    public void register(HttpRouting.Builder routing, Guard guard) {
        register(routing, guard, "/v1/top-ups", Adjustment.Kind.TOP_UP);
        register(routing, guard, "/v1/withdrawals", Adjustment.Kind.WITHDRAWAL);
        routing.post("/v1/holds", guard.allow(this::hold, this::held, STORED_VALUE))
                .get("/v1/holds", guard.allow(this::listHolds, READ))
                .get("/v1/holds/{hold_no}", guard.allow(this::getHold, STORED_VALUE, READ))
                .post("/v1/holds/{hold_no}/capture", guard.allow(this::capture, this::captured, STORED_VALUE))
                .post("/v1/holds/{hold_no}/release", guard.allow(this::release, NO_APPROVAL, STORED_VALUE));
    }

    private void register(HttpRouting.Builder routing, Guard guard, String path, Adjustment.Kind kind) {
        routing.post(path, guard.allow(call -> adjust(call, kind), call -> adjusted(call, kind), STORED_VALUE))
                .get(path, guard.allow(call -> list(call, kind), READ))
                .get(path + "/{" + numberField(kind) + "}", guard.allow(call -> get(call, kind), STORED_VALUE, READ));
    }

    private void adjust(Call call, Adjustment.Kind kind) {
        call.answerCreate(adjustments.make(adjustment(call, kind)).map(Adjustment::view));
    }

    private ApprovalNeed adjusted(Call call, Adjustment.Kind kind) {
        Adjustment.Request request = adjustment(call, kind);
        return AccountRoutes.need(accounts.get(request.account()), request.amount() + request.bonus())
                .numbered(request.number());
    }

    private static Adjustment.Request adjustment(Call call, Adjustment.Kind kind) {
        Body body = call.body(kind == Adjustment.Kind.TOP_UP ? TOP_UP : WITHDRAWAL);
        long bonus = body.has("bonus") ? body.whole("bonus", 0, Body.MAX_AMOUNT) : 0;
        long amount = bonus > 0 ? body.whole("amount", 0, Body.MAX_AMOUNT) : body.amount("amount");
        return new Adjustment.Request(
                kind, body.number(numberField(kind)), account(call, body), amount, bonus, note(body));
    }

    private void get(Call call, Adjustment.Kind kind) {
        call.query();
        call.answer(adjustments
                .get(call.merchant(), kind, call.path(numberField(kind)))
                .view());
    }

    private void list(Call call, Adjustment.Kind kind) {
        Query query = call.query("cursor", "limit");
        call.answer(adjustments
                .list(call.merchant(), kind, query.serialCursor(Long.MAX_VALUE), query.limit())
                .map(Adjustment::view));
    }

    private void hold(Call call) {
        call.answerCreate(holds.place(holdRequest(call)).map(Hold::view));
    }

    private ApprovalNeed held(Call call) {
        Holds.Request request = holdRequest(call);
        return AccountRoutes.need(accounts.get(request.account()), request.amount())
                .numbered(request.holdNo());
    }

    private static Holds.Request holdRequest(Call call) {
        Body body = call.body(Set.of("hold_no", "account_no", "amount", "expires_at", "note"));
        return new Holds.Request(
                body.number("hold_no"),
                account(call, body),
                body.amount("amount"),
                body.timeOrNull("expires_at"),
                note(body));
    }

    private void getHold(Call call) {
        call.query();
        call.answer(holds.get(call.merchant(), call.path("hold_no")).view());
    }

    private void listHolds(Call call) {
        Query query = call.query("account_no", "cursor", "limit");
        call.answer(
                holds.list(call.merchant(), query.text("account_no"), query.serialCursor(Long.MAX_VALUE), query.limit())
                        .map(Hold::view));
    }

    private void capture(Call call) {

        call.answerRepeatable(
                holds.capture(call.merchant(), call.path("hold_no"), part(call)).map(Hold::view));
    }

    private ApprovalNeed captured(Call call) {
        Long part = part(call);
        Hold hold = holds.get(call.merchant(), call.path("hold_no"));
        return AccountRoutes.need(
                        accounts.get(hold.account()),
                        part == null ? hold.amount().minor() : part)
                .numbered(hold.holdNo());
    }

    /** Null is the whole hold. */
    private static @Nullable Long part(Call call) {
        Body body = call.body(Set.of("amount"));
        return body.has("amount") ? body.amount("amount") : null;
    }

    private void release(Call call) {
        call.body(Set.of());
        call.answerRepeatable(
                holds.release(call.merchant(), call.path("hold_no")).map(Hold::view));
    }

    /** The {@code top_up} of a payment's request. Nobody pays for its bonus, so a till's key cannot give one. */
    static TopUpPayments.Target topUpTarget(Call call, Body payment) {
        if (payment.has("voucher_code")) {
            throw Refusal.invalid("voucher_code", "cannot pay for a top_up, which could be handed back as cash");
        }
        String account = "top_up.account_no";
        String field = "top_up.bonus";
        Body topUp = payment.inner("top_up", Set.of(account, field));
        long bonus = topUp.has(field) ? topUp.whole(field, 0, Body.MAX_AMOUNT) : 0;
        if (bonus > 0 && !call.has(STORED_VALUE)) {
            throw new Refusal(Refusal.Kind.FORBIDDEN, "forbidden", field + " needs a key with the scope stored_value.");
        }
        return new TopUpPayments.Target(topUp.number(account), bonus == 0 ? null : bonus);
    }

    private static AccountId account(Call call, Body body) {
        return new AccountId(call.merchant(), body.number("account_no"));
    }

    private static @Nullable String note(Body body) {
        return body.textOrNull("note", MAX_NOTE_CHARS);
    }

    private static String numberField(Adjustment.Kind kind) {
        return Names.of(kind) + "_no";
    }
}
