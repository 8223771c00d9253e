package dev.payonce.gateway.upgrade;

import static dev.payonce.gateway.upgrade.Caller.json;
import static dev.payonce.gateway.upgrade.Caller.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.spec.ECGenParameterSpec;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Stored value: accounts, credit, holds, the wallet, offline codes, and transfers here and to another bank. */
final class Cards {
    private static final String ALICE = "/v1/accounts/alice";
    private static final int SIGNATURE_DIGITS = 155;

    private final Shop shop;
    private final Shop bank;
    private final Caller api;
    private final KeyPair phone = newKeys();
    private final Caller link;
    private final Caller revokedLink;
    private final String certificate;
    private final Map<String, JsonNode> unusedCodes = new HashMap<>();
    private String unsentIou;
    private int codes;

    Cards(Shop shop, Shop bank) {
        this.shop = shop;
        this.bank = bank;
        api = shop.api;
        api.post("/v1/webhook-endpoints", "{'url':'%s'}", shop.site.inbox().url(shop.name));
        openAccounts();
        spend();
        link = link("phone");
        shop.site.keep(link, "/wallet/card", "/wallet/history");
        revokedLink = link("lost");
        api.post(ALICE + "/links/lost/revoke", "");
        certificate = payOffline();
        transfer();
    }

    private void openAccounts() {
        for (String holder : List.of("alice", "bob", "carol", "dave")) {
            api.post("/v1/accounts", "{'account_no':'%s','currency':'CNY'}", holder);
            String account = "/v1/accounts/" + holder;
            shop.keep(
                    account,
                    account + "/limits",
                    account + "/statement",
                    account + "/credit-statements",
                    account + "/links");
        }
        shop.create("/v1/accounts", "{'account_no':'erin','currency':'CNY','credit_limit':50000}");
        api.put("/v1/accounts/bob/limits", "{'credit_limit':20000,'payment_limit':10000,'reason':'A regular'}");
        shop.create("/v1/top-ups", "{'top_up_no':'cash','account_no':'alice','amount':100000,'note':'现金'}");
        shop.create("/v1/top-ups", "{'top_up_no':'little','account_no':'dave','amount':1000}");
        shop.sell("top-up", 50000, "'pay_code':'%s','top_up':{'account_no':'alice'}", shop.payCode("wechat", "pay"));
        shop.awaitPayment("top-up", "paid");
        shop.refunded("top-up-back", "top-up", 10000);
        shop.create("/v1/withdrawals", "{'withdrawal_no':'out','account_no':'alice','amount':1000}");
        api.post("/v1/accounts/carol/freeze", "");
        api.post("/v1/accounts/carol/unfreeze", "");
        api.post("/v1/accounts/carol/close", "{}");
    }

    private void spend() {
        for (String hold : List.of("captured", "released", "held")) {
            shop.create("/v1/holds", "{'hold_no':'%s','account_no':'alice','amount':2000}", hold);
        }
        api.post("/v1/holds/captured/capture", "{'amount':1500}");
        api.post("/v1/holds/released/release", "");
        for (String holder : List.of("alice", "bob")) {
            shop.sell(
                    "card-" + holder,
                    3000,
                    "'pay_code':%s",
                    api.post("/v1/accounts/" + holder + "/pay-codes", "").get("pay_code"));
            shop.awaitPayment("card-" + holder, "paid");
            shop.refunded("card-back-" + holder, "card-" + holder, 1000);
        }
    }

    private Caller link(String linkNo) {
        String url = text(shop.create(ALICE + "/links", "{'link_no':'%s'}", linkNo), "url");
        return shop.site.visitor().bearing(URI.create(url).getFragment().replaceFirst(".*=", ""));
    }

    private String payOffline() {
        String enrolment = "{'device_no':'%s','account_no':'%s','public_key':'%s'}";
        String key = Base64.getEncoder().encodeToString(phone.getPublic().getEncoded());
        String alices =
                text(shop.create("/v1/offline-devices", enrolment, "100000000001", "alice", key), "certificate");
        String daves = text(shop.create("/v1/offline-devices", enrolment, "100000000002", "dave", key), "certificate");
        upload(iou("iou", 1200, alices));
        // Two tills that know nothing of each other take more than the allowance, which leaves debts.
        for (String orderNo : List.of("overspent-1", "overspent-2", "overspent-3")) {
            upload(iou(orderNo, 900, daves));
        }
        api.post("/v1/offline-debts/overspent-3/write-off", "{'note':'A thief'}");
        api.post("/v1/offline-devices/100000000002/revoke", "");
        shop.keep("/v1/ious/iou", "/v1/payments/iou", "/v1/offline-debts/overspent-2", "/v1/offline-debts/overspent-3");
        return alices;
    }

    private String upload(String iou) {
        return api.post("/v1/ious", "{'ious':[%s]}", iou).at("/data/0/status").asString();
    }

    /** A code that the phone signs now, as a till keeps it. */
    private String iou(String orderNo, long amount, String certified) {
        Instant now = Instant.now();
        String digits = certified + now.getEpochSecond() + (100_000 + codes++);
        try {
            var signer = Signature.getInstance("SHA256withECDSAinP1363Format", "SunEC");
            signer.initSign(phone.getPrivate());
            signer.update(digits.getBytes(UTF_8));
            String signature = new BigInteger(1, signer.sign()).toString();
            String code = digits + "0".repeat(SIGNATURE_DIGITS - signature.length()) + signature;
            return new String(json("""
                    {'order_no':'%s','amount':%d,'currency':'CNY','subject':'午餐','pay_code':'%s','accepted_at':'%s'}""", orderNo, amount, code, now.truncatedTo(ChronoUnit.MILLIS)), UTF_8);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static KeyPair newKeys() {
        try {
            var generator = KeyPairGenerator.getInstance("EC", "SunEC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private void transfer() {
        bank.create("/v1/accounts", "{'account_no':'zhou','currency':'CNY'}");
        JsonNode ours = shop.create("/v1/peers", "{'peer_no':'bank','currency':'CNY'}");
        JsonNode theirs = bank.create("/v1/peers", "{'peer_no':'shop','currency':'CNY'}");
        linkPeer(shop, "bank", theirs);
        linkPeer(bank, "shop", ours);
        api.post("/v1/peers/bank/rotate-key", "{'overlap_seconds':3600}");
        transferred("local", "'to_account':'erin'");
        transferred("abroad", "'to_account':'zhou','to_peer':'bank'");
        shop.create("/v1/settle-ups", "{'settle_up_no':'wire','peer_no':'bank','direction':'paid','amount':2500}");
        bank.keep("/v1/incoming-transfers/"
                + text(bank.api.list("/v1/incoming-transfers").getFirst(), "id"));
        api.post(
                "/v1/peers/bank/statements",
                "{'date':'%s'}",
                LocalDate.now(ZoneId.of("Asia/Shanghai")).minusDays(1));
    }

    static void linkPeer(Shop at, String peerNo, JsonNode other) {
        at.api.put(
                "/v1/peers/" + peerNo + "/link",
                "{'url':%s,'public_key':%s,'exposure_limit':90000}",
                other.get("our_url"),
                other.get("our_public_key"));
    }

    private void transferred(String transferNo, String payee) {
        shop.create(
                "/v1/transfers", "{'transfer_no':'%s','from_account':'alice','amount':2500," + payee + "}", transferNo);
        api.awaitStatus("/v1/transfers/" + transferNo, "succeeded");
        shop.keep("/v1/transfers/" + transferNo + "/log");
    }

    /** Codes that payers and an offline till are holding when the gateway stops. */
    void handOutCodes() {
        unusedCodes.put("kept-code", api.post(ALICE + "/pay-codes", ""));
        unusedCodes.put("kept-link-code", link.post("/wallet/pay-codes", ""));
        unsentIou = iou("kept-iou", 700, certificate);
    }

    /** A code lasts two minutes. On a machine too slow for that, it must still be known for what it is. */
    void useCodes() {
        Instant expiry = Instant.parse(text(unusedCodes.get("kept-code"), "expires_at"));
        unusedCodes.forEach((orderNo, code) -> {
            JsonNode payment = shop.sell(orderNo, 100, "'pay_code':%s", code.get("pay_code"));
            if (Instant.now().isBefore(expiry) || !text(payment, "failure_code").equals("PAY_CODE_EXPIRED")) {
                shop.awaitPayment(orderNo, "paid");
            }
        });
        assertThat(upload(unsentIou)).isEqualTo("cleared");
    }

    void useSecrets() {
        shop.sell(
                "by-link",
                100,
                "'pay_code':%s",
                link.post("/wallet/pay-codes", "").get("pay_code"));
        shop.awaitPayment("by-link", "paid");
        revokedLink.send("GET", "/wallet/card", new byte[0]).refused(401);
        assertThat(upload(iou("new-iou", 700, certificate))).isEqualTo("cleared");
        transferred("abroad-again", "'to_account':'zhou','to_peer':'bank'");
        api.post("/v1/holds/held/capture", "{}");
        shop.refunded("card-rest", "card-alice", 2000);
        shop.refunded("top-up-more", "top-up", 5000);
    }
}
