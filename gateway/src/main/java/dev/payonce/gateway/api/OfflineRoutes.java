package dev.payonce.gateway.api;

import static dev.payonce.gateway.api.ApprovalRule.NO_APPROVAL;
import static dev.payonce.gateway.core.api.Scope.PAY;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.STORED_VALUE;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.acquiring.payment.Sale;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.provider.PayCode;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.OrderNo;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.storedvalue.account.Account;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.AccountTable;
import dev.payonce.gateway.storedvalue.offline.Debt;
import dev.payonce.gateway.storedvalue.offline.Devices;
import dev.payonce.gateway.storedvalue.offline.Iou;
import dev.payonce.gateway.storedvalue.offline.IouClearing;
import dev.payonce.gateway.storedvalue.offline.Offline;
import io.helidon.webserver.http.HttpRouting;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Devices, IOUs and debts. A till's key can fetch its terms and upload, and can enrol nothing. */
public record OfflineRoutes(Offline offline, AccountTable accounts) {
    private static final String DEVICES = "/v1/offline-devices";
    private static final String DEBTS = "/v1/offline-debts";
    private static final String KEY = "/v1/offline-key";
    private static final int MAX_KEY_CHARS = 256;
    private static final Set<String> IOU_FIELDS = Set.of(
            "order_no", "amount", "currency", "subject", "pay_code", "accepted_at", "store", "terminal", "metadata");

    private record Result(@JsonUnwrapped Iou iou, boolean replayed) {}

    private record Results(List<Result> data) {}

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.post(DEVICES, guard.allow(this::enrol, this::enrolled, STORED_VALUE))
                .get(DEVICES, guard.allow(this::listDevices, READ))
                .get(DEVICES + "/{device_no}", guard.allow(this::getDevice, STORED_VALUE, READ))
                .post(DEVICES + "/{device_no}/revoke", guard.allow(this::revoke, NO_APPROVAL, STORED_VALUE))
                .get("/v1/offline-terms", guard.allow(this::terms, PAY, READ))
                .get(KEY, guard.allow(this::getKey, STORED_VALUE, READ))
                .post(KEY + "/rotate", guard.allow(this::rotateKey, NO_APPROVAL, STORED_VALUE))
                .post("/v1/ious", guard.allow(this::upload, PAY))
                .get("/v1/ious", guard.allow(this::listIous, READ))
                .get("/v1/ious/{order_no}", guard.allow(this::getIou, PAY, READ))
                .get(DEBTS, guard.allow(this::listDebts, READ))
                .get(DEBTS + "/{order_no}", guard.allow(this::getDebt, STORED_VALUE, READ))
                .post(DEBTS + "/{order_no}/write-off", guard.allow(this::writeOff, this::writtenOff, STORED_VALUE));
    }

    static Devices.Request enrolment(Body body, AccountId account, @Nullable String linkNo) {
        return new Devices.Request(
                body.number("device_no"),
                account,
                linkNo,
                body.text("public_key", MAX_KEY_CHARS),
                body.has("allowance") ? body.amount("allowance") : null);
    }

    private void enrol(Call call) {
        call.answerCreate(offline.devices.enrol(enrolment(call)));
    }

    private ApprovalNeed enrolled(Call call) {
        Devices.Request request = enrolment(call);
        Account account = accounts.get(request.account());
        return AccountRoutes.need(account, account.spendable()).numbered(request.deviceNo());
    }

    private static Devices.Request enrolment(Call call) {
        Body body = call.body(Set.of("device_no", "account_no", "public_key", "allowance"));
        var account = new AccountId(call.merchant(), body.number("account_no"));
        return enrolment(body, account, null);
    }

    private void listDevices(Call call) {
        Query query = call.query("account_no", "cursor", "limit");
        call.answer(offline.devices.list(
                call.merchant(), query.text("account_no"), query.serialCursor(Long.MAX_VALUE), query.limit()));
    }

    private void getDevice(Call call) {
        call.query();
        call.answer(offline.devices.get(call.merchant(), call.path("device_no")));
    }

    private void revoke(Call call) {
        call.body(Set.of());
        call.answer(offline.devices.revoke(call.merchant(), call.path("device_no")));
    }

    private void terms(Call call) {
        call.query();
        call.answer(offline.tillTerms(call.merchant()));
    }

    private void getKey(Call call) {
        call.query();
        call.answer(offline.issuers.get(call.merchant()));
    }

    private void rotateKey(Call call) {
        String replaces = call.ruleBody("replaces").text("replaces", MAX_KEY_CHARS);
        call.answerRepeatable(offline.issuers.rotate(call.author(), call.merchant(), replaces));
    }

    private void upload(Call call) {
        List<Iou.Upload> batch = call.body(Set.of("ious"))
                .items("ious", IouClearing.MAX_BATCH, IOU_FIELDS, item -> iou(call.merchant(), item));
        call.answer(new Results(offline.clearing.clear(batch).stream()
                .map(result -> new Result(result.resource(), result.replayed()))
                .toList()));
    }

    private static Iou.Upload iou(MerchantId merchant, Body item) {
        var id = new PaymentId(merchant, new OrderNo(item.number("order_no")));
        var origin = new Sale.Origin(
                item.has("store") ? item.number("store") : null, item.textOrNull("terminal", 64), null, false);
        var amount = new Money(item.amount("amount"), item.currency("currency"));
        var sale = new Sale(amount, item.text("subject", 127), origin, item.objectOrNull("metadata"), null);
        PayCode code = PayCode.parse(item.text("pay_code", PayCode.SIGNED_DIGITS))
                .filter(PayCode::isSigned)
                .orElseThrow(() -> Refusal.invalid("pay_code", "is not an offline pay code"));
        Instant acceptedAt = item.timeOrNull("accepted_at");
        if (acceptedAt == null) {
            throw Refusal.invalid("accepted_at", "is required");
        }
        return new Iou.Upload(id, sale, code, acceptedAt);
    }

    private void listIous(Call call) {
        Query query = call.query("status", "device_no", "cursor", "limit");
        call.answer(offline.ious.list(
                call.merchant(),
                query.choice("status", Iou.Status.class),
                query.text("device_no"),
                query.serialCursor(Long.MAX_VALUE),
                query.limit()));
    }

    private void getIou(Call call) {
        call.query();
        call.answer(offline.ious.get(new PaymentId(call.merchant(), new OrderNo(call.path("order_no")))));
    }

    private void listDebts(Call call) {
        Query query = call.query("status", "account_no", "cursor", "limit");
        call.answer(offline.debts.table.list(
                call.merchant(),
                query.choice("status", Debt.Status.class),
                query.text("account_no"),
                query.serialCursor(Long.MAX_VALUE),
                query.limit()));
    }

    private void getDebt(Call call) {
        call.query();
        call.answer(offline.debts.table.get(call.merchant(), call.path("order_no")));
    }

    private void writeOff(Call call) {
        String note = call.body(Set.of("note")).text("note", 500);
        call.answerRepeatable(offline.debts.writeOff(call.merchant(), call.path("order_no"), call.credential(), note));
    }

    private ApprovalNeed writtenOff(Call call) {
        Debt debt = offline.debts.table.get(call.merchant(), call.path("order_no"));
        return AccountRoutes.need(accounts.get(new AccountId(call.merchant(), debt.accountNo())), debt.left())
                .numbered(debt.orderNo());
    }
}
