package dev.payonce.gateway.core.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.infra.value.MerchantId;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A declaration that leaves a question of authority open stops the node from starting. */
class OperationTest {
    interface NoScopes {
        @Http("GET /v1/tea")
        void tea();
    }

    interface SilentOnApproval {
        @Http("POST /v1/tea")
        @Allow(Scope.REFUND)
        void tea();
    }

    interface ApprovalNotFound {
        @Http("POST /v1/tea")
        @Allow(Scope.REFUND)
        @ApprovalBy("cost")
        void tea();
    }

    interface AnyMerchantForAKey {
        @Http("GET /v1/merchants/{merchant}/tea")
        @Allow({Scope.ADMIN, Scope.READ})
        void tea(MerchantId merchant);
    }

    interface AdminWrite {
        @Http("POST /v1/admin/tea")
        @Allow(Scope.ADMIN)
        @NoApproval
        void tea();
    }

    @Test
    void anOpenQuestionIsRefused() {
        Map.of(
                        NoScopes.class, "must state its scopes",
                        SilentOnApproval.class, "either @ApprovalBy or @NoApproval",
                        ApprovalNotFound.class, "needs one method cost",
                        AnyMerchantForAKey.class, "only the admin scope may")
                .forEach((api, rule) ->
                        assertThatThrownBy(() -> Operation.declaredIn(api)).hasMessageContaining(rule));
    }

    @Test
    void anAdminWriteThatNamesNoRolesIsForAdminsAlone() {
        assertThat(Operation.declaredIn(AdminWrite.class).getFirst().access().adminRoles())
                .containsExactly(Role.ADMIN);
    }
}
