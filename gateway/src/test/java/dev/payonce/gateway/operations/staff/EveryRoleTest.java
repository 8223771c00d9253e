package dev.payonce.gateway.operations.staff;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.OpenApi;
import dev.payonce.gateway.support.OpenApi.Operation;
import dev.payonce.gateway.support.Person;
import dev.payonce.gateway.support.Shop;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Walks every route in {@code openapi.json}, and so each one that is added, as every role. */
@Audited
class EveryRoleTest {
    @AutoClose
    private static final Shop OWNER = new Shop(WECHAT);

    @AutoClose
    private static final Shop OTHER = new Shop();

    /** {@code administers} matches the method and the path below /v1/admin/, of the admin routes that are open. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            ADMIN;     false; read refund payout manage reconcile stored_value; .*
            OPERATOR;  false; read refund manage stored_value;                  GET (?!users).*|\\w+ ((merchants/.merchant./)?switches|alerts/|reviews|screenings|handover|verdicts).*
            FINANCE;   false; read refund payout manage reconcile stored_value; GET (?!users).*|\\w+ (calendar.*|rates.*|verdicts|(merchants/.merchant./)?settlements.*)
            READ_ONLY; false; read;                                             GET (?!users).*
            MERCHANT;  true;  read refund manage stored_value;                  nothing
            FINANCE;   true;  read refund payout manage reconcile stored_value; nothing
            READ_ONLY; true;  read;                                nothing
            """)
    void aRoleReachesExactlyItsRoutes(Role role, boolean held, String scopes, String administers) {
        Person user = Person.at(OTHER, role, held);
        for (Operation route : OpenApi.OPERATIONS) {
            boolean scoped = !Collections.disjoint(route.scopes(), List.of(scopes.split(" ")))
                    || (route.scopes().contains("admin")
                            && route.toString().replace("/v1/admin/", "").matches(administers));

            Answer answer = user.send(route.method(), route.path("none"), "");

            assertThat(answer.status())
                    .as("%s: %s", route, answer.text())
                    .isIn(scoped ? List.of(200, 400, 404) : List.of(403));
        }
    }

    @Test
    void aMerchantsUsersCanNeitherNameAnotherMerchantNorReachItsRecords() {
        String attempt = OWNER.paid("owned", WECHAT, "amount", 300_000).get("/attempts/0/number");
        OWNER.refund("owned", "owned", 100).expect(201);
        OWNER.api
                .post("/v1/stores", fields("store_no", "owned", "name", "owned"))
                .expect(201);
        String approval = Person.at(OWNER, Role.MERCHANT)
                .post("/v1/refunds", fields("refund_no", "large", "order_no", "owned", "amount", 200_000))
                .get("approval");
        List<String> ids = List.of("owned", approval);

        for (Role role : List.of(Role.MERCHANT, Role.FINANCE)) {
            Person user = Person.at(OTHER, role, true).lookingAt(null);
            for (Operation route : OpenApi.OPERATIONS) {
                user.lookingAt(OWNER.id)
                        .send(route.method(), route.path("owned"), "")
                        .expect(403);
                Answer answer = user.send(
                        route.method(), route.path(route.template().contains("approvals") ? approval : "owned"), "");
                assertThat(answer.text()).as("%s", route).doesNotContain(ids);
                if (route.template().contains("{")) {
                    assertThat(answer.status()).as("%s", route).isIn(400, 403, 404);
                }
            }
            assertThat(user.get("/v1/search?number=" + attempt).list("data")).isEmpty();
        }
    }

    @Test
    void anOperatorNamesTheMerchantAndCannotLiftTheLimitsOnOnePerson() {
        Person operator = Person.at(OTHER, Role.OPERATOR);

        assertThat(operator.lookingAt(null).get("/v1/payments").expect(400).get("field"))
                .isEqualTo("PayOnce-Merchant");
        operator.lookingAt(new MerchantId(Integer.MAX_VALUE))
                .send("GET", "/v1/payments/none", "")
                .expect(404);
        for (String name : List.of("approval_threshold", "approval_daily_total", "%61pproval_threshold")) {
            operator.send("PUT", "/v1/admin/switches/" + name, fields("value", 999_999_999, "reason", "mine"))
                    .expect(403);
        }
    }
}
