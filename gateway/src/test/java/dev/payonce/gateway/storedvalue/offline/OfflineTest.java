package dev.payonce.gateway.storedvalue.offline;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.clearing.settlement.Office;
import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.operations.audit.Damage;
import dev.payonce.gateway.operations.staff.Staff;
import dev.payonce.gateway.storedvalue.wallet.Holder;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Person;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.math.BigInteger;
import java.security.KeyPair;
import java.security.interfaces.ECPublicKey;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import tools.jackson.databind.JsonNode;

@Audited
@Execution(ExecutionMode.CONCURRENT)
class OfflineTest {
    @AutoClose
    private final Office office = new Office(ALIPAY);

    private final Shop shop = office.shop;
    private final Holder holder = Holder.of(shop, "card", 10_000);

    @Test
    void anIouIsAnOrdinaryPaymentThroughRefundBillAndSettlement() {
        Phone phone = Phone.of(holder, "allowance", 5000);
        assertThat(shop.api.get(holder.path("")).get("held")).isEqualTo("5000");

        assertThat(upload(phone.iou("tea", 1850, "terminal", "bus-7"), phone.iou("feast", 4000)))
                .containsExactly("cleared", "cleared owing 850");
        JsonNode paid = shop.awaitEvents("tea", "payment.paid").getFirst().data();
        assertThat(paid.at("/iou/device_no").asString()).isEqualTo(phone.no());
        assertThat(Office.lines(List.of(paid), "provider", "terminal")).containsExactly("wallet bus-7");
        office.refund("r1", "tea", 50);
        awaitDebt("feast", "recovered 850");
        assertThat(holder.net()).isEqualTo(4200);

        LocalDate date = office.cut();
        shop.areas.storedValue.walletBills.endEarly(shop.id, date);
        assertThat(shop.areas.clearing.reconciliation.fetchAndReconcile(shop.id, date))
                .isEmpty();
        assertThat(shop.api.all("/v1/discrepancies?limit=9")).isEmpty();
        List<JsonNode> settled = office.settle(date);
        assertThat(Office.lines(settled, "arrangement", "provider", "net")).containsExactly("direct wallet 5800");
        office.await(settled.getFirst().required("id").asString(), "settled");
        assertThat(office.settledAt("feast")).isNotNull();
        assertThat(List.of("merchant", "offline_debts")).map(office::balance).containsOnly(0L);

        String mine = " WHERE merchant_id = " + shop.id;
        Map.of(
                        "exactly when its code paid", "UPDATE iou SET amount = 1" + mine,
                        "devices' allowances", "UPDATE offline_device SET held = 1" + mine,
                        "was certified for", "UPDATE offline_device SET blocked_at = NULL" + mine,
                        "did not cover is a debt", "UPDATE offline_debt SET status = 'open', recovered = 1" + mine,
                        "will be released", "DELETE FROM due_work" + mine + " AND lane = 'offline-release'")
                .forEach((check, sql) -> Damage.isFound(Stage.jdbcUrl(), check, sql));
    }

    @Test
    void aBatchInPartAndThenManyTimesAtOnceOnTwoNodesClearsEachOnce() {
        List<Phone> phones = List.of(Phone.of(holder, "allowance", 1000), Phone.of(holder, "allowance", 1000));
        List<Map<String, Object>> batch = IntStream.range(0, 20)
                .mapToObj(n -> phones.get(n % 2).iou("o" + n, 100))
                .toList();
        assertThat(Phone.upload(shop.api, batch.subList(3, 9))).containsOnly("cleared");

        List<Http> nodes = List.of(shop.api, shop.at(Stage.SECOND));
        assertThat(Shop.atOnce(4, n -> Phone.upload(nodes.get(n % 2), n < 2 ? batch : batch.reversed())).stream()
                        .flatMap(List::stream))
                .containsOnly("cleared", "cleared again")
                .filteredOn("cleared"::equals)
                .hasSize(14);
        assertThat(holder.net()).isEqualTo(8000);
        assertThat(phones).map(phone -> phone.device().get("status")).containsOnly("spent");
        assertThat(shop.api.all("/v1/ious?limit=7&status=cleared&device_no="
                        + phones.getFirst().no()))
                .hasSize(10);
    }

    @Test
    void ofOneCodeAtTwoTillsTheFirstUploadIsPaidEvenIfTheSignatureWasRewritten() {
        Phone phone = Phone.of(holder);
        String code = phone.code();

        assertThat(upload(phone.iou("first", 100, "pay_code", code))).containsExactly("cleared");
        Map<String, Object> second = phone.iou("second", 200, "pay_code", otherSignature(phone, code));
        assertThat(upload(second, second)).containsExactly("pay_code_used", "pay_code_used again");

        assertThat(shop.api.get("/v1/ious/second").get("used_by")).isEqualTo("first");
        shop.api.get("/v1/payments/second").expect(404);
        assertThat(shop.pay("third", "pay_code", code).expect(409).get("code")).isEqualTo("pay_code_used");
        assertThat(holder.net()).isEqualTo(9900);
        assertThat(phone.device().get("status")).isEqualTo("blocked");
        assertThat(refused()).containsExactly(phone.no());
        assertThat(shop.alerts()).containsExactly(Alert.Kind.IOU_REJECTED);
        shop.awaitEvents("second", "iou.rejected");
    }

    @Test
    void whatATillShouldHaveRefusedIsRejectedAndTheRestOfItsBatchIsCleared() {
        Phone phone = Phone.of(holder, "allowance", 6000);
        var minted = new Phone(holder, phone.no(), P256.generate(), phone.certificate());
        String raised =
                phone.certificate().substring(0, 28) + "9" + phone.certificate().substring(29);
        Instant now = Instant.now();
        Instant expired = now.plus(Duration.ofDays(31));
        holder.pay("online", "amount", 1).expect(201);

        assertThat(upload(
                        minted.iou("minted", 1),
                        new Phone(holder, phone.no(), phone.keys(), raised).iou("raised", 1),
                        phone.iou("nines", 1, "pay_code", phone.code().substring(0, 382) + "9".repeat(155)),
                        phone.iou("zeros", 1, "pay_code", phone.code().substring(0, 382) + "0".repeat(155)),
                        phone.iou("large", 5001),
                        phone.iou("yen", 1, "currency", "JPY"),
                        phone.iou("behind", 1, "pay_code", phone.code(now.minusSeconds(302)), "accepted_at", now),
                        phone.iou("ahead", 1, "pay_code", phone.code(now.plusSeconds(302)), "accepted_at", now),
                        phone.iou("expired", 1, "pay_code", phone.code(expired), "accepted_at", expired),
                        phone.iou("online", 1),
                        phone.iou("skewed", 5000, "pay_code", phone.code(now.plusSeconds(299)), "accepted_at", now),
                        phone.iou("skewed", 5000)))
                .containsExactly(
                        "pay_code_unknown",
                        "pay_code_unknown",
                        "pay_code_unknown",
                        "pay_code_unknown",
                        "payment_limit_exceeded",
                        "currency_mismatch",
                        "pay_code_expired",
                        "pay_code_expired",
                        "device_expired",
                        "order_no_taken",
                        "cleared",
                        "order_no_taken");
        assertThat(holder.net()).isEqualTo(4999);
        assertThat(phone.device().get("status")).isEqualTo("active");

        Answer unread = shop.api.post("/v1/ious", fields("ious", List.of(phone.iou("good", 1), phone.iou("bad", 0))));
        assertThat(unread.expect(400).get("field")).isEqualTo("ious[1].amount");
        shop.api.get("/v1/ious/good").expect(404);
        try (var other = new Shop()) {
            assertThat(Phone.upload(other.api, List.of(phone.iou("tea", 1)))).containsExactly("pay_code_unknown");
        }
    }

    @Test
    void spendingPastTheAllowanceAtManyTillsIsADebtThatLaterMoneyRepaysOrTheMerchantBears() {
        Phone phone = Phone.of(holder);
        shop.api.post(holder.path("/freeze"), "").expect(200);
        assertThat(refused()).containsExactly(phone.no());

        List<Http> nodes = List.of(shop.api, shop.at(Stage.SECOND));
        assertThat(Shop.atOnce(
                        4,
                        n -> Phone.upload(nodes.get(n % 2), List.of(phone.iou("o" + n, 3000)))
                                .getFirst()))
                .containsExactlyInAnyOrder("cleared", "cleared", "cleared", "cleared owing 2000");
        shop.api.post(holder.path("/unfreeze"), "").expect(200);
        assertThat(phone.device().get("status")).isEqualTo("blocked");
        assertThat(office.balance("offline_debts")).isEqualTo(2000);
        assertThat(enrol(P256.generate()).expect(409).get("code")).isEqualTo("debt_open");

        String orderNo = shop.api
                .all("/v1/offline-debts?status=open")
                .getFirst()
                .required("order_no")
                .asString();
        holder.topUp(1500);
        awaitDebt(orderNo, "open 1500");
        String writeOff = "/v1/offline-debts/" + orderNo + "/write-off";
        shop.areas.core.switches.set(Shop.AUTHOR, Staff.APPROVAL_THRESHOLD, shop.id, 499L);
        Person.at(shop, Role.MERCHANT)
                .post(writeOff, fields("note", "A friend."))
                .expect(403);
        shop.api.post(writeOff, fields("note", "Left the school.")).expect(200);
        assertThat(shop.api.post(writeOff, fields("note", "Again.")).get("note"))
                .isEqualTo("Left the school.");
        holder.topUp(100);

        shop.awaitEvents(orderNo, "payment.paid", "offline_debt.recorded", "offline_debt.written_off");
        assertThat(office.balance("offline_debts")).isZero();
        assertThat(enrol(P256.generate()).expect(201).get("allowance")).isEqualTo("100");
    }

    @Test
    void anOpenDebtKeepsItsAccountOpenAndWhatIsWrittenOffIsNotRefunded() {
        Holder poor = Holder.of(shop, "poor", 1000);
        Phone phone = Phone.of(poor);
        assertThat(upload(phone.iou("tea", 700), phone.iou("cake", 800)))
                .containsExactly("cleared", "cleared owing 500");
        assertThat(shop.api.post(poor.path("/close"), "").expect(409).get("code"))
                .isEqualTo("debt_open");

        shop.api
                .post("/v1/offline-debts/cake/write-off", fields("note", "Stolen."))
                .expect(200);
        Answer tooMuch = shop.api.post("/v1/refunds", fields("refund_no", "r1", "order_no", "cake", "amount", 301));
        assertThat(tooMuch.expect(409).get("detail")).contains("300", "500");
        office.refund("r2", "cake", 300);
        office.refund("r3", "tea", 700);
        shop.api.post(poor.path("/close"), fields("hand_back", 1000)).expect(200);
    }

    @Test
    void anOnlineTillPaysWithASignedCodeOnceAndIsToldNoRatherThanLeavingADebt() {
        Holder limited = Holder.of(shop, "limited", 3000, "daily_limit", 3000, "payment_limit", 2000);
        limited.pay("cake", "amount", 1000).expect(201);
        Phone phone = Phone.of(limited);
        Phone small = Phone.of(holder, "allowance", 2000);
        String code = phone.code();

        assertThat(shop.pay("tea", "pay_code", code).expect(201).get("status")).isEqualTo("paid");
        shop.pay("tea", "pay_code", code).expect(200);
        shop.pay("first", "pay_code", small.code()).expect(201);
        assertThat(Stream.of(
                        phone.code(), small.code(), small.code(Instant.now().minusSeconds(301))))
                .map(each -> shop.pay("more", "pay_code", each).expect(201).get("failure_code"))
                .containsExactly("DAILY_LIMIT_EXCEEDED", "ALLOWANCE_EXCEEDED", "PAY_CODE_EXPIRED");
        var minted = new Phone(limited, phone.no(), P256.generate(), phone.certificate());
        assertThat(shop.pay("minted", "pay_code", minted.code()).expect(422).get("code"))
                .isEqualTo("pay_code_unknown");
        assertThat(upload(phone.iou("copy", 100, "pay_code", code))).containsExactly("pay_code_used");
        assertThat(limited.net()).isEqualTo(150);
        assertThat(phone.device().get("held")).isEqualTo("150");
    }

    @Test
    void enrollingIsSafeToRepeatAndKeepsToTheTermsAndTheBalance() {
        KeyPair keys = P256.generate();
        String no = "000000000000";
        assertThat(Shop.atOnce(
                        4, _ -> enrol(keys, "device_no", no, "allowance", 9000).status()))
                .containsExactlyInAnyOrder(201, 200, 200, 200);
        byte[] offCurve = keys.getPublic().getEncoded();
        offCurve[offCurve.length - 1] ^= 1;

        assertThat(List.of(
                        enrol(P256.generate(), "device_no", no),
                        enrol(keys, "device_no", no, "allowance", 1),
                        enrol(keys, "device_no", "phone"),
                        enrol(keys, "public_key", "!"),
                        enrol(keys, "public_key", Base64.getEncoder().encodeToString(offCurve))))
                .map(answer -> answer.status() + " " + answer.get("field"))
                .containsExactly(
                        "422 public_key", "422 allowance", "400 device_no", "400 public_key", "400 public_key");
        assertThat(enrol(keys, "allowance", 1001).expect(409).get("code")).isEqualTo("insufficient_funds");
        shop.areas.core.switches.set(Shop.AUTHOR, OfflineTerms.SWITCH, shop.id, new OfflineTerms(1, 500, 1, 1, 1, 1));
        assertThat(enrol(keys, "allowance", 501).expect(400).get("field")).isEqualTo("allowance");
        shop.areas.core.switches.set(Shop.AUTHOR, OfflineTerms.SWITCH, shop.id, new OfflineTerms(1, 0, 1, 1, 1, 1));
        assertThat(enrol(keys).expect(409).get("code")).isEqualTo("offline_off");
        assertThat(shop.api.all("/v1/offline-devices?account_no=card")).hasSize(1);
    }

    @Test
    void turningADeviceOffExcusesNoIouButRevokingItsLinkDoes() {
        KeyPair keys = P256.generate();
        Map<String, Object> request = Phone.enrolment(holder, keys);
        request.remove("account_no");
        Http page = holder.phone("phone");
        Answer device = page.post("/wallet/devices", request).expect(200);
        var phone = new Phone(holder, device.get("device_no"), keys, device.get("certificate"));
        String retire = "/wallet/devices/" + phone.no() + "/retire";

        Holder.of(shop, "other", 0).phone("phone").post(retire, "").expect(404);
        Answer retired = page.post(retire, "").expect(200);
        assertThat(Duration.between(Instant.parse(retired.get("retired_at")), Instant.parse(retired.get("release_at"))))
                .hasHours(24 + 48);
        assertThat(refused()).containsExactly(phone.no());
        assertThat(upload(phone.iou("tea", 100))).containsExactly("cleared");

        shop.api.post(holder.path("/links/phone/revoke"), "").expect(200);
        assertThat(upload(phone.iou("cake", 100, "accepted_at", Instant.now().plusSeconds(60))))
                .containsExactly("device_revoked");
    }

    @Test
    void aNewSigningKeyRenewsHonestDevicesAndTheOldOneTakesNobodysMoney() {
        Phone phone = Phone.of(holder, "allowance", 1000);
        Phone lost = Phone.of(holder, "allowance", 1000);
        shop.api.post("/v1/offline-devices/" + lost.no() + "/revoke", "").expect(200);
        CertifyingKeys.Signer leaked = shop.areas.storedValue.certifyingKeys.of(shop.id);
        Map<String, Object> taken = phone.iou("tea", 100);
        Map<String, Object> rotation =
                fields("replaces", shop.at(Stage.SECOND).get("/v1/offline-key").get("issuer_key"));

        List<Answer> answers = Shop.atOnce(
                3, _ -> shop.api.post("/v1/offline-key/rotate", rotation).expect(200));

        CertifyingKeys.Signer next = shop.areas.storedValue.certifyingKeys.of(shop.id);
        assertThat(answers)
                .map(answer -> answer.get("issuer_key"))
                .containsOnly(next.shown().issuerKey());
        assertThat(answers)
                .filteredOn(answer ->
                        answer.headers().firstValue("Idempotent-Replayed").isEmpty())
                .hasSize(1);
        assertThat(shop.at(Stage.SECOND).get("/v1/offline-terms").get("issuer_key"))
                .isEqualTo(next.shown().issuerKey())
                .isNotEqualTo(rotation.get("replaces"));
        assertThat(shop.api
                        .post("/v1/offline-key/rotate", fields("replaces", "a typo"))
                        .expect(422)
                        .get("code"))
                .isEqualTo("issuer_key_unknown");
        assertThat(shop.api.all("/v1/offline-devices?limit=9"))
                .map(device -> next.signed(
                        new Certificate(device.required("certificate").asString())))
                .containsExactly(false, true);
        var renewed = new Phone(holder, phone.no(), phone.keys(), phone.device().get("certificate"));
        assertThat(phone.device().get("certificate")).isEqualTo(renewed.certificate());

        KeyPair other = P256.generate();
        String terms = phone.certificate().substring(0, 56)
                + P256.keyDigits(other.getPublic().getEncoded()).orElseThrow();
        var forged = new Phone(holder, phone.no(), other, terms + leaked.sign(terms));
        assertThat(upload(taken, renewed.iou("cake", 200), forged.iou("theft", 300)))
                .containsExactly("cleared", "cleared", "pay_code_unknown");
        shop.pay("online", "amount", 300, "pay_code", forged.code()).expect(422);
        assertThat(holder.net()).isEqualTo(9700);
        assertThat(phone.device().get("status")).isEqualTo("active");
        Damage.isFound(
                Stage.jdbcUrl(),
                "offline signing keys",
                "UPDATE offline_issuer SET public_key = 'another' WHERE merchant_id = " + shop.id);
    }

    @SafeVarargs
    private List<String> upload(Map<String, Object>... ious) {
        var batch = new ArrayList<Map<String, Object>>();
        for (Map<String, Object> iou : ious) {
            batch.add(iou);
        }
        return Phone.upload(shop.api, batch);
    }

    private Answer enrol(KeyPair keys, Object... more) {
        return shop.api.post("/v1/offline-devices", Phone.enrolment(holder, keys, more));
    }

    private List<String> refused() {
        return shop.api.get("/v1/offline-terms").list("refused_devices").stream()
                .map(JsonNode::asString)
                .toList();
    }

    private void awaitDebt(String orderNo, String statusAndRecovered) {
        eventually(() -> assertThat(Office.lines(
                        List.of(shop.api.get("/v1/offline-debts/" + orderNo).json()), "status", "recovered"))
                .containsExactly(statusAndRecovered));
    }

    /** For every signature (r, s), (r, n - s) verifies too. */
    private static String otherSignature(Phone phone, String code) {
        int start = code.length() - P256.DIGITS;
        BigInteger[] halves = new BigInteger(code.substring(start)).divideAndRemainder(BigInteger.TWO.pow(256));
        BigInteger order = ((ECPublicKey) phone.keys().getPublic()).getParams().getOrder();
        return code.substring(0, start)
                + P256.padded(halves[0].shiftLeft(256).add(order.subtract(halves[1])), P256.DIGITS);
    }
}
