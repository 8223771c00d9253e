package dev.payonce.gateway.storedvalue.offline;

import static dev.payonce.gateway.storedvalue.offline.Phone.upload;
import static dev.payonce.gateway.support.Shop.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.clearing.settlement.Office;
import dev.payonce.gateway.operations.audit.Damage;
import dev.payonce.gateway.storedvalue.wallet.Holder;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.MovableStage;
import dev.payonce.gateway.support.Shop;
import java.security.KeyPair;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What becomes of a device and its IOUs as days pass. */
class ReleaseTest {
    @AutoClose
    private static final MovableStage STAGE = new MovableStage();

    @AutoClose
    private final Shop shop = new Shop(STAGE.first);

    private final Holder holder = Holder.of(shop, "card", 10_000);

    @Test
    void aLostDeviceCostsItsHolderOnlyWhatWasTakenBeforeAndALateIouIsStillPaid() {
        Phone phone = Phone.of(holder, "allowance", 3000);
        Instant earlier = STAGE.now().minusSeconds(60);
        Answer revoked = shop.api
                .post("/v1/offline-devices/" + phone.no() + "/revoke", "")
                .expect(200);
        assertThat(Duration.between(Instant.parse(revoked.get("revoked_at")), Instant.parse(revoked.get("release_at"))))
                .hasHours(48);
        assertThat(shop.api.get("/v1/offline-terms").list("refused_devices"))
                .map(JsonNode::asString)
                .containsExactly(phone.no());

        assertThat(upload(
                        shop.api,
                        List.of(
                                phone.iou("before", 1000, "accepted_at", earlier),
                                phone.iou("after", 500, "accepted_at", earlier.plusSeconds(120)))))
                .containsExactly("cleared", "device_revoked");
        assertThat(shop.pay("online", "pay_code", phone.code()).get("failure_code"))
                .isEqualTo("DEVICE_REVOKED");
        assertThat(shop.api.get(holder.path("")).get("held")).isEqualTo("2000");

        Map<String, Object> late = phone.iou("late", 700, "accepted_at", earlier);
        STAGE.jump(Duration.ofDays(2).plusSeconds(1));
        assertThat(shop.api.get(holder.path("")).get("held")).isEqualTo("0");
        assertThat(upload(shop.api, List.of(late))).containsExactly("cleared owing 700");
        eventually(() -> assertThat(Office.lines(
                        List.of(shop.api.get("/v1/offline-debts/late").json()), "status", "recovered"))
                .containsExactly("recovered 700"));
        assertThat(holder.net()).isEqualTo(8300);
        assertThat(phone.device().json().hasNonNull("blocked_at")).isFalse();
    }

    @Test
    void revokingALinkAlsoRevokesADeviceWhoseAllowanceHasGoneBack() {
        KeyPair keys = P256.generate();
        Map<String, Object> request = Phone.enrolment(holder, keys);
        request.remove("account_no");
        Http page = holder.phone("phone");
        Answer device = page.post("/wallet/devices", request).expect(200);
        var phone = new Phone(holder, device.get("device_no"), keys, device.get("certificate"));
        Damage.isFound(
                STAGE.jdbcUrl,
                "outlives the link",
                "UPDATE wallet_link SET revoked_at = business_now() - interval '1 hour' WHERE merchant_id = "
                        + shop.id);
        Answer retired =
                page.post("/wallet/devices/" + phone.no() + "/retire", "").expect(200);
        STAGE.jump(Duration.between(STAGE.now(), Instant.parse(retired.get("release_at")))
                .plusSeconds(1));
        assertThat(phone.device().get("released_at")).isNotNull();

        shop.api.post(holder.path("/links/phone/revoke"), "").expect(200);

        assertThat(upload(
                        shop.api,
                        List.of(phone.iou(
                                "cake", 100, "accepted_at", STAGE.now().plusSeconds(60)))))
                .containsExactly("device_revoked");
    }

    @Test
    void anIouThatComesAMonthAfterItsCertificateEndedIsTooLate() {
        Phone phone = Phone.of(holder);
        Map<String, Object> iou = phone.iou("tea", 1);
        STAGE.fetchNoBills();

        STAGE.jump(Duration.between(STAGE.now(), Instant.parse(phone.device().get("expires_at")))
                .plusDays(31));

        assertThat(upload(shop.api, List.of(iou))).containsExactly("too_late");
    }
}
