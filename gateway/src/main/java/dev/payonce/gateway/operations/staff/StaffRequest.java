package dev.payonce.gateway.operations.staff;

import dev.payonce.gateway.core.api.Access;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.User;
import dev.payonce.gateway.infra.value.MerchantId;
import org.jspecify.annotations.Nullable;

/**
 * A request by which a user would move money, or gain the means to.
 *
 * @param access who may approve it
 * @param body the request's JSON, exactly as it was sent, or a file's query and digest; empty once it is no longer open, since it may hold a secret
 */
public record StaffRequest(ApprovalNeed need, String method, String path, String body, Access access) {

    public MerchantId merchant() {
        return need.merchant();
    }

    /** Whether the user could have made this request, and so can approve or reject it. */
    public boolean isOpenTo(@Nullable User user) {
        return user != null
                && (user.merchant() == null || user.merchant().equals(merchant()))
                && access.admits(access.scopesOf(user));
    }

    /** Two requests are the same movement if this is the same. */
    String identity() {
        return method + " " + path + " " + body;
    }

    @Override
    public String toString() {
        return method + " " + path;
    }
}
