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
import java.util.regex.Pattern;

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

    private static final String ADMIN_ROOT = "/v1/admin/";
    private static final Pattern ADMINS_ALONE = Pattern.compile("users.*");
    // Whoever could move the approvals' limits would not need a second person.
    private static final Pattern OPERATORS_WRITE = Pattern.compile(
            "(merchants/[^/]+/)?switches/(?!approval).*|reviews/.*|screenings|alerts/.*|handovers?.*|verdicts");
    private static final Pattern FINANCE_WRITES =
            Pattern.compile("(merchants/[^/]+/)?settlements.*|calendar/.*|rates/.*|verdicts");

    /** Over one merchant's records. */
    public Set<Scope> scopes() {
        return switch (this) {
            case ADMIN -> EnumSet.complementOf(EnumSet.of(PAY, Scope.ADMIN, Scope.METRICS));
            case OPERATOR, MERCHANT -> EnumSet.of(READ, REFUND, MANAGE, STORED_VALUE);
            case FINANCE -> EnumSet.of(READ, REFUND, MANAGE, STORED_VALUE, PAYOUT, RECONCILE);
            case READ_ONLY -> EnumSet.of(READ);
        };
    }

    /** Whether the role has the admin scope for this call. A path that is not listed is changed by admins alone. */
    public boolean administers(boolean reading, String path) {
        if (!path.startsWith(ADMIN_ROOT)) {
            return false;
        }
        String area = path.substring(ADMIN_ROOT.length());
        boolean looking = reading && !ADMINS_ALONE.matcher(area).matches();
        return switch (this) {
            case ADMIN -> true;
            case OPERATOR -> looking || OPERATORS_WRITE.matcher(area).matches();
            case FINANCE -> looking || FINANCE_WRITES.matcher(area).matches();
            case READ_ONLY -> looking;
            case MERCHANT -> false;
        };
    }
}
