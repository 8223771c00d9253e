package dev.payonce.gateway.core.degradation;

import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.core.api.Scope.PAY;
import static dev.payonce.gateway.core.api.Scope.READ;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.value.MerchantId;

/** What the gateway turns away when it is overloaded. */
@Tag("Degradation")
public record DegradationApi(AdmissionControl admissionControl, Controller controller) {
    /** Read the degradation level, and what it turns away. */
    @Http("GET /v1/service-level")
    @Allow({PAY, READ})
    AdmissionControl.ServiceLevel getServiceLevel(MerchantId merchant) {
        return admissionControl.serviceLevel(merchant);
    }

    /** Read what the controller of the degradation level sees. */
    @Http("GET /v1/admin/retreat")
    @Allow(ADMIN)
    Controller.View getRetreat() {
        return controller.view();
    }
}
