package dev.payonce.gateway.api;

import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.change.ChangeLog;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Switch;
import dev.payonce.gateway.core.change.Switches;
import dev.payonce.gateway.core.merchant.Merchants;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import io.helidon.webserver.http.HttpRouting;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The switches, and the record of every change to a rule. */
public record ChangeRoutes(Changes changes, Switches switches, Merchants merchants) {

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.get("/v1/admin/changes", guard.allow(this::list, Scope.ADMIN))
                .get("/v1/admin/changes/{id}", guard.allow(this::get, Scope.ADMIN))
                .post("/v1/admin/changes/{id}/revert", guard.allow(this::revert, this::reverted, Scope.ADMIN))
                .get("/v1/admin/switches", guard.allow(this::listSwitches, Scope.ADMIN));
        registerSwitch(routing, guard, "/v1/admin/switches/{name}", _ -> null);
        registerSwitch(
                routing, guard, "/v1/admin/merchants/{merchant}/switches/{name}", call -> call.merchantIn(merchants));
    }

    private void registerSwitch(
            HttpRouting.Builder routing, Guard guard, String path, Function<Call, @Nullable MerchantId> owner) {
        routing.get(path, guard.allow(call -> getSwitch(call, owner), Scope.ADMIN))
                .put(
                        path,
                        guard.allow(
                                call -> setSwitch(call, owner.apply(call)),
                                call -> limitSet(call, owner.apply(call)),
                                Scope.ADMIN))
                .delete(
                        path,
                        guard.allow(
                                call -> clearSwitch(call, owner.apply(call)),
                                call -> limitCleared(call, owner.apply(call)),
                                Scope.ADMIN));
    }

    private void list(Call call) {
        Query query = call.query("merchant", "rule", "actor", "alert", "cursor", "limit");
        var filter = new ChangeLog.Filter(
                query.merchant(),
                query.text("rule"),
                query.text("actor"),
                query.text("alert"),
                0,
                query.serialCursor(Long.MAX_VALUE));
        call.answer(changes.list(filter, query.limit()));
    }

    private void get(Call call) {
        call.query();
        call.answer(changes.get(call.serial("id", "change")));
    }

    private void revert(Call call) {
        call.body(Set.of("reason", "alert"));
        call.answerCreate(changes.revert(call.author().withReason(), call.serial("id", "change")));
    }

    /** An earlier value may be any value, so putting it back is as sensitive as the rule can be. */
    private ApprovalNeed reverted(Call call) {

        return ApprovalNeed.forChange(changes.revertNeedsApproval(call.serial("id", "change")));
    }

    private void listSwitches(Call call) {
        call.query();
        call.answer(new Page<>(switches.all(), null));
    }

    private void getSwitch(Call call, Function<Call, @Nullable MerchantId> owner) {
        call.query();
        switches.refresh();
        call.answer(switches.view(switches.named(call.path("name")), owner.apply(call)));
    }

    private void setSwitch(Call call, @Nullable MerchantId merchant) {
        String value = call.ruleBody("value").json("value");
        call.answer(switches.setJson(call.author(), switches.named(call.path("name")), merchant, value));
    }

    private void clearSwitch(Call call, @Nullable MerchantId merchant) {
        call.ruleBody();
        call.answer(switches.set(call.author(), switches.named(call.path("name")), merchant, null));
    }

    private ApprovalNeed limitSet(Call call, @Nullable MerchantId merchant) {
        return limitChanged(call, merchant, _ -> call.ruleBody("value").whole("value", 0, Long.MAX_VALUE));
    }

    private ApprovalNeed limitCleared(Call call, @Nullable MerchantId merchant) {
        return limitChanged(call, merchant, now -> (Long) now.normal());
    }

    /** Raising a limit on one person needs approval. So does replacing a temporary value, which could make it last. */
    private ApprovalNeed limitChanged(Call call, @Nullable MerchantId merchant, ToLongFunction<Switches.View> next) {
        Switch<?> which = switches.named(call.path("name"));
        if (!which.limitsUsers()) {
            return ApprovalNeed.forChange(false);
        }
        switches.refresh();
        Switches.View now = switches.view(which, merchant);
        long value = next.applyAsLong(now);
        boolean temporary = now.revertAt() != null || switches.view(which, null).revertAt() != null;
        return ApprovalNeed.forChange(value > (Long) now.value() || temporary);
    }
}
