package dev.payonce.gateway.core.alert;

import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Call;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.core.api.Roles;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Page;
import org.jspecify.annotations.Nullable;

/** What needs a person. */
@Tag("Alerts")
public record AlertApi(Alerts alerts) {
    /**
     * What a person says about an alert.
     *
     * @param note What was found or done. It replaces an earlier note.
     */
    record AlertNote(@TextLine(500) @Nullable String note) {}

    /** List what needs a person, newest first. */
    @Http("GET /v1/admin/alerts")
    @Allow(ADMIN)
    Page<AlertView> listAlerts(Alerts.Filter filter, Paging paging) {
        return alerts.list(filter, paging.cursor("alr_"), paging.limit());
    }

    /** Read an alert. */
    @Http("GET /v1/admin/alerts/{id}")
    @Allow(ADMIN)
    AlertView getAlert(String id) {
        return alerts.get(id);
    }

    /** Say that you have an alert in hand. */
    @Http("POST /v1/admin/alerts/{id}/acknowledge")
    @Allow(ADMIN)
    @Roles(Role.OPERATOR)
    @NoApproval
    @Refuses(CONFLICT)
    AlertView acknowledgeAlert(Call call, String id, AlertNote request) {
        return alerts.acknowledge(id, call.credential(), request.note());
    }

    /** End an alert. A cause that is still there raises a new one. */
    @Http("POST /v1/admin/alerts/{id}/resolve")
    @Allow(ADMIN)
    @Roles(Role.OPERATOR)
    @NoApproval
    AlertView resolveAlert(Call call, String id, AlertNote request) {
        return alerts.resolve(id, call.credential(), request.note());
    }
}
