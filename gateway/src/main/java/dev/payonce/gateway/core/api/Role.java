package dev.payonce.gateway.core.api;

import static dev.payonce.gateway.core.api.Scope.MANAGE;
import static dev.payonce.gateway.core.api.Scope.PAY;
import static dev.payonce.gateway.core.api.Scope.PAYOUT;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.RECONCILE;
import static dev.payonce.gateway.core.api.Scope.REFUND;
import static dev.payonce.gateway.core.api.Scope.STORED_VALUE;

import dev.payonce.gateway.infra.schema.Keywords;
import dev.payonce.gateway.infra.schema.SchemaName;
import java.util.EnumSet;
import java.util.Set;

/** What a user may do. No role takes payments: that is for tills and shops, which have keys. */
@SchemaName("Role")
@Keywords("{'type':null}")
public enum Role {
    ADMIN,
    /** On call: refunds, stores and webhooks, switches, alerts, compliance reviews and the handover. */
    OPERATOR,
    /** Moves money, reconciles, settles and sets exchange rates. */
    FINANCE,
    /** Runs one merchant's refunds, stores and webhooks. */
    MERCHANT,
    READ_ONLY;

    /** Over one merchant's records. */
    public Set<Scope> scopes() {
        return switch (this) {
            case ADMIN -> EnumSet.complementOf(EnumSet.of(PAY, Scope.ADMIN, Scope.METRICS));
            case OPERATOR, MERCHANT -> EnumSet.of(READ, REFUND, MANAGE, STORED_VALUE);
            case FINANCE -> EnumSet.of(READ, REFUND, MANAGE, STORED_VALUE, PAYOUT, RECONCILE);
            case READ_ONLY -> EnumSet.of(READ);
        };
    }
}
