package dev.payonce.sandbox;

import tools.jackson.databind.JsonNode;

/**
 * One account, driven through a client that verifies the provider's signatures. Each call gives the provider's own word
 * for the outcome, and throws if there was no trustworthy answer.
 */
abstract class Merchant {
    /** What a verified callback says. */
    record Notice(String number, String payee, long amountFen, String attach) {}

    static final String RECIPIENT = "6216261000000000018";
    static final String RECIPIENT_NAME = "店主";

    final Control control;
    final String provider;
    final String payee;
    final String notifyUrl;
    private final JsonNode credentials;

    Merchant(Control control, String provider, String name, String mode, String notifyUrl) {
        this.control = control;
        this.provider = provider;
        this.notifyUrl = notifyUrl;
        JsonNode account = control.enrol(provider, name, mode);
        payee = account.path("payee").asString();
        credentials = account.path("credentials");
    }

    static Merchant of(String provider, Control control, String name, String notifyUrl) {
        return switch (provider) {
            case "wechat" -> new WechatMerchant(control, name, "key", notifyUrl);
            case "alipay" -> new AlipayMerchant(control, name, "key", notifyUrl);
            default -> new UnionpayMerchant(control, name, notifyUrl);
        };
    }

    static Merchant of(String provider, Shop shop) {
        return of(provider, Control.shared(), Control.newNumber(), shop.url());
    }

    abstract String pay(String number, long amountFen, String payCode);

    /** The QR code's text. The order's attachment is its own number. */
    abstract String order(String number, long amountFen);

    abstract String query(String number);

    abstract String reverse(String number);

    abstract String refund(String number, long totalFen, String refundNumber, long amountFen);

    abstract String queryRefund(String number, String refundNumber);

    abstract String payOut(String number, long amountFen);

    abstract String queryPayout(String number);

    abstract Notice read(Shop.Callback callback);

    final String credential(String name) {
        return credentials.required(name).asString();
    }

    final String payCode(String behaviour) {
        return control.payCode(provider, behaviour, 50);
    }

    /** The number of a new payment that has been paid. */
    final String paid(long amountFen) {
        String number = Control.newNumber();
        pay(number, amountFen, payCode("pay"));
        return number;
    }

    final JsonNode endDay(Object... plants) {
        return Control.ok(control.post("day-ends", "payee", payee, "plant", plants));
    }

    /** Ends the day, and gives its date. */
    final String nextBill(Object... plants) {
        return endDay(plants).path("date").asString();
    }

    final JsonNode balance() {
        return Control.ok(control.send("GET", "/sandbox/balances?payee=" + payee, ""));
    }

    final JsonNode payouts() {
        return Control.ok(control.send("GET", "/sandbox/payouts?payee=" + payee, ""))
                .path("data");
    }

    final void fault(String operation, String fault, int times, long afterMs) {
        Control.ok(control.post(
                "faults", "payee", payee, "operation", operation, "fault", fault, "times", times, "after_ms", afterMs));
    }
}
