package dev.payonce.gateway.storedvalue.offline;

import static dev.payonce.gateway.support.Http.fields;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.storedvalue.wallet.Holder;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** An enrolled device that signs with the JDK, and the IOUs that a till would make of its codes. */
record Phone(Holder holder, String no, KeyPair keys, String certificate) {
    private static final AtomicLong COUNT = new AtomicLong();

    /** With the given fields added to the enrolment. */
    static Phone of(Holder holder, Object... more) {
        KeyPair keys = P256.generate();
        Map<String, Object> request = enrolment(holder, keys, more);
        Answer device = holder.shop().api.post("/v1/offline-devices", request).expect(201);
        return new Phone(holder, device.get("device_no"), keys, device.get("certificate"));
    }

    static Map<String, Object> enrolment(Holder holder, KeyPair keys, Object... more) {
        Map<String, Object> request = fields(
                "device_no",
                P256.padded(COUNT.incrementAndGet(), 12),
                "account_no",
                holder.accountNo(),
                "public_key",
                Base64.getEncoder().encodeToString(keys.getPublic().getEncoded()));
        request.putAll(fields(more));
        return request;
    }

    String code() {
        return code(holder.shop().areas.infra.clock.instant());
    }

    String code(Instant at) {
        String signed = certificate + at.getEpochSecond() + P256.padded(COUNT.incrementAndGet(), 6);
        try {
            var signer = java.security.Signature.getInstance("SHA256withECDSAinP1363Format", "SunEC");
            signer.initSign(keys.getPrivate());
            signer.update(signed.getBytes(UTF_8));
            return signed + P256.padded(new BigInteger(1, signer.sign()), P256.DIGITS);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Taken just now on a fresh code, with the given fields added or replaced. */
    Map<String, Object> iou(String orderNo, long amount, Object... more) {
        Map<String, Object> iou = Shop.sale(
                orderNo,
                "amount",
                amount,
                "pay_code",
                code(),
                "accepted_at",
                holder.shop().areas.infra.clock.instant());
        iou.putAll(fields(more));
        return iou;
    }

    Answer device() {
        return holder.shop().api.get("/v1/offline-devices/" + no).expect(200);
    }

    /** Each IOU's rejection, or else its status, then any debt, and "again" for a replay. */
    static List<String> upload(Http till, List<Map<String, Object>> ious) {
        return till.post("/v1/ious", fields("ious", ious)).expect(200).list("data").stream()
                .map(iou -> iou.required(iou.hasNonNull("rejection") ? "rejection" : "status")
                                .asString()
                        + (iou.required("debt").asLong() > 0 ? " owing " + iou.required("debt") : "")
                        + (iou.required("replayed").asBoolean() ? " again" : ""))
                .toList();
    }
}
