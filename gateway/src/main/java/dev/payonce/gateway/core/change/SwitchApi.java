package dev.payonce.gateway.core.change;

import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.ApprovalBy;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Call;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.core.api.Roles;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.ProblemCode;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Values that can be changed while the gateway runs. Only admins change the limits of dual approval. */
@Tag("Switches")
public record SwitchApi(Switches switches) {
    /**
     * A switch's new value. A reason is required, here or in the header PayOnce-Reason.
     *
     * @param value The new value, of the same form as the switch's `normal`.
     */
    record SwitchRequest(JsonNode value) {}

    /** List every switch, then merchants' own values. */
    @Http("GET /v1/admin/switches")
    @Allow(ADMIN)
    Page<SwitchView> listSwitches() {
        return Page.whole(switches.all());
    }

    /** Read a switch. */
    @Http("GET /v1/admin/switches/{name}")
    @Allow(ADMIN)
    SwitchView getSwitch(String name) {
        return current(name, null);
    }

    /** Set a switch. Every node follows within a second. An operator may not change the approval limits. */
    @Http("PUT /v1/admin/switches/{name}")
    @Allow(ADMIN)
    @Roles(Role.OPERATOR)
    @ApprovalBy("set")
    @Refuses({CONFLICT, UNPROCESSABLE})
    SwitchView setSwitch(String name, SwitchRequest request, Author author) {
        return switches.setJson(
                author, switches.named(name), null, request.value().toString());
    }

    ApprovalNeed set(Call call, String name, SwitchRequest request) {
        return need(call, name, null, request);
    }

    /** Put a switch back to normal. An operator may not change the approval limits. */
    @Http("DELETE /v1/admin/switches/{name}")
    @Allow(ADMIN)
    @Roles(Role.OPERATOR)
    @ApprovalBy("cleared")
    @Refuses({CONFLICT, UNPROCESSABLE})
    SwitchView clearSwitch(String name, Author author) {
        return switches.set(author, switches.named(name), null, null);
    }

    ApprovalNeed cleared(Call call, String name) {
        return need(call, name, null, null);
    }

    /** Read a switch for one merchant. */
    @Http("GET /v1/admin/merchants/{merchant}/switches/{name}")
    @Allow(ADMIN)
    SwitchView getMerchantSwitch(MerchantId merchant, String name) {
        return current(name, merchant);
    }

    /** Set a switch for one merchant. Every node follows within a second. An operator may not change the approval limits. */
    @Http("PUT /v1/admin/merchants/{merchant}/switches/{name}")
    @Allow(ADMIN)
    @Roles(Role.OPERATOR)
    @ApprovalBy("setForMerchant")
    @Refuses({CONFLICT, UNPROCESSABLE})
    SwitchView setMerchantSwitch(MerchantId merchant, String name, SwitchRequest request, Author author) {
        return switches.setJson(
                author, switches.named(name), merchant, request.value().toString());
    }

    ApprovalNeed setForMerchant(Call call, MerchantId merchant, String name, SwitchRequest request) {
        return need(call, name, merchant, request);
    }

    /** Put a merchant's switch back to the installation's value. An operator may not change the approval limits. */
    @Http("DELETE /v1/admin/merchants/{merchant}/switches/{name}")
    @Allow(ADMIN)
    @Roles(Role.OPERATOR)
    @ApprovalBy("clearedForMerchant")
    @Refuses({CONFLICT, UNPROCESSABLE})
    SwitchView clearMerchantSwitch(MerchantId merchant, String name, Author author) {
        return switches.set(author, switches.named(name), merchant, null);
    }

    ApprovalNeed clearedForMerchant(Call call, MerchantId merchant, String name) {
        return need(call, name, merchant, null);
    }

    private SwitchView current(String name, @Nullable MerchantId merchant) {
        switches.refresh();
        return switches.view(switches.named(name), merchant);
    }

    /**
     * Raising a limit on one user needs approval. So does replacing a temporary value, which could make it last. With no
     * request, the switch is cleared.
     */
    private ApprovalNeed need(Call call, String name, @Nullable MerchantId merchant, @Nullable SwitchRequest request) {
        Switch<?> which = switches.named(name);
        if (!which.limitsUsers()) {
            return ApprovalNeed.forChange(false);
        }
        if (call.user() != null && call.user().role() != Role.ADMIN) {
            throw ProblemCode.FORBIDDEN.refuse("Only an admin may change " + name + ".");
        }
        SwitchView now = current(name, merchant);
        Object next = request == null
                ? now.normal()
                : which.parseAfter(now.value(), request.value().toString());
        boolean temporary = now.revertAt() != null || switches.view(which, null).revertAt() != null;
        return ApprovalNeed.forChange((Long) next > (Long) now.value() || temporary)
                .forAdminsOnly();
    }
}
