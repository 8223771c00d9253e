package dev.payonce.gateway.operations.staff;

import static dev.payonce.gateway.support.Http.fields;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.OnCall;
import dev.payonce.gateway.support.Person;
import dev.payonce.gateway.support.Shop;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The ways by which one admin could come to move money alone. The installation is its own, since its admins count. */
class SensitiveChangesTest {
    private static final String THRESHOLD = "/v1/admin/switches/approval_threshold";

    @AutoClose
    private static final OnCall ON_CALL = new OnCall();

    @AutoClose
    private final Shop shop = new Shop(ON_CALL.first);

    private final Person admin = Person.at(shop, Role.ADMIN);
    private final Person other = Person.at(shop, Role.ADMIN).through(ON_CALL.second);

    @AfterEach
    void leaveNoAdmin() {
        ON_CALL.execute("UPDATE staff_user SET enabled = false");
    }

    @Test
    void aKeyThatMovesMoneyIsIssuedOrRotatedOnlyByTwo() {
        admin.post("/v1/admin/keys", key("till", "pay", "read")).expect(201);
        for (String scope : List.of("refund", "payout", "manage", "stored_value", "reconcile")) {
            waits(admin.post("/v1/admin/keys", key(scope, "pay", scope)));
        }
        waits(admin.post("/v1/admin/keys", fields("key_no", "root", "scopes", List.of("admin"))));
        String id = waits(admin.post("/v1/admin/keys", fields("key_no", "usual", "merchant", shop.id.value())));
        assertThat(admin.get("/v1/admin/keys?merchant=" + shop.id).list("data")).hasSize(2);
        assertThat(Person.at(shop, Role.MERCHANT).get("/v1/approvals").list("data"))
                .isEmpty();

        approve(admin, id).expect(403);
        Answer issued = approve(other, id).expect(201);
        assertThat(issued.get("key")).isNotNull();
        assertThat(admin.get("/v1/admin/changes?limit=1").get("/data/0/actor"))
                .isEqualTo("user %s, approved by user %s", admin.name(), other.name());
        waits(admin.post("/v1/admin/keys/" + issued.get("id") + "/rotate", fields("key_no", "next")));
        admin.post("/v1/admin/keys/" + issued.get("id") + "/revoke", fields()).expect(200);
    }

    @Test
    void nobodyAloneGetsASecondIdentityOrRemovesTheOtherAdmin() {
        admin.post("/v1/admin/users", fields("name", "Bad Name", "role", "finance"))
                .expect(400);
        String adding = waits(admin.post("/v1/admin/users", fields("name", "puppet", "role", "finance")));
        admin.get("/v1/admin/users/puppet").expect(404);
        Person.at(shop, Role.FINANCE)
                .post("/v1/admin/approvals/" + adding + "/rejection", fields("reason", "no"))
                .expect(403);
        other.post("/v1/admin/approvals/" + adding + "/rejection", fields("reason", "no"))
                .expect(200);

        Person reader = Person.at(shop, Role.READ_ONLY);
        waits(edit(reader, "role", "finance"));
        edit(reader, "enabled", false).expect(200);
        waits(edit(reader, "role", "admin"));
        waits(edit(reader, "enabled", true));
        waits(edit(other, "enabled", false));
        waits(edit(other, "role", "read_only"));

        // An approved reset is not a standing right to reset.
        String reset = "/v1/admin/users/" + reader.name() + "/reset";
        assertThat(approve(other, waits(admin.post(reset, fields()))).get("temporary_password"))
                .isNotNull();
        String again = waits(admin.post(reset, fields()));

        // While the approver's send is under way, or its answer is lost, whoever asked cannot send it too.
        ON_CALL.execute(
                "UPDATE approval SET state = 'approved', decided_by = ?, decided_at = now() WHERE id = ?",
                "user " + other.name(),
                again);
        approve(admin, again).expect(409);
        admin.post(reset, fields()).expect(409);
        approve(other, again).expect(200);

        Person third = Person.at(shop, Role.ADMIN);
        waits(edit(third, "enabled", false));
        approve(third, waits(edit(other, "enabled", false))).expect(200);
        ON_CALL.admin
                .post("/v1/admin/users/" + third.name() + "/reset", fields())
                .expect(200);
        waits(admin.post("/v1/admin/keys", key("meanwhile", "payout")));
    }

    @Test
    void theLimitsAreLoweredByOneAndRaisedByTwoByWhateverWay() {
        String lowering = set(THRESHOLD, 50_000).expect(200).get("version");
        String own = "/v1/admin/merchants/" + shop.id + "/switches/approval_threshold";
        set(own, 20_000).expect(200);

        waits(set(own, 20_001));
        waits(set("/v1/admin/switches/approval_daily_total", 1_000_001));
        waits(admin.send("DELETE", own, fields("reason", "back")));
        waits(admin.send("DELETE", THRESHOLD, fields("reason", "back")));
        waits(admin.post("/v1/admin/changes/" + lowering + "/revert", fields("reason", "back")));
        admin.send("PUT", THRESHOLD, fields("value", 90_000, "reason", "peak"), "PayOnce-Revert-At", OnCall.inAnHour())
                .expect(400);
        assertThat(admin.get(THRESHOLD).get("value")).isEqualTo("50000");

        approve(
                        other,
                        waits(admin.send(
                                "PUT",
                                THRESHOLD,
                                fields("value", 90_000, "reason", "peak", "revert_at", OnCall.inAnHour()))))
                .expect(200);
        waits(set(THRESHOLD, 89_999));
    }

    @Test
    void whoIsPaidAMerchantsTakingsIsChangedByTwo() {
        waits(admin.send(
                "PUT",
                "/v1/admin/merchants/" + shop.id + "/settlement-terms",
                fields("arrangement", "collected", "provider", "wechat", "recipient", fields("account", "o-mine"))));
    }

    @Test
    void aLoneAdminNeedsNobodyUntilAnotherHasSignedIn() {
        OnCall.send(ON_CALL.admin, "PATCH", "/v1/admin/users/" + other.name(), "enabled", false)
                .expect(200);
        Person.at(shop, Role.FINANCE);

        admin.post("/v1/admin/users", fields("name", "newcomer", "role", "admin"))
                .expect(201);
        admin.post("/v1/admin/keys", key("alone", "payout")).expect(201);
        shop.areas.operations.staff.sessions.open("newcomer");
        waits(admin.post("/v1/admin/keys", key("not-alone", "payout")));
    }

    private Map<String, Object> key(String name, String... scopes) {
        return fields("key_no", name, "merchant", shop.id.value(), "scopes", List.of(scopes));
    }

    private Answer set(String path, long value) {
        return admin.send("PUT", path, fields("value", value, "reason", "testing"));
    }

    private Answer edit(Person user, Object... access) {
        return admin.send("PATCH", "/v1/admin/users/" + user.name(), fields(access));
    }

    private static String waits(Answer answer) {
        assertThat(answer.expect(403).get("code")).isEqualTo("awaiting_approval");
        return answer.get("approval");
    }

    private static Answer approve(Person person, String id) {
        Answer request = person.get("/v1/admin/approvals/" + id).expect(200);
        return person.send(request.get("method"), request.get("path"), request.get("body"), "PayOnce-Approval", id);
    }
}
