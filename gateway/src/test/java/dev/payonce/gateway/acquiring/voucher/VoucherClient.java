package dev.payonce.gateway.acquiring.voucher;

import static dev.payonce.gateway.support.Http.fields;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.clearing.settlement.Office;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A shop's voucher calls. */
record VoucherClient(Http api) {
    /** A 5 yuan voucher, with the given fields added or replaced. */
    Answer issue(String code, Object... more) {
        return post("/v1/vouchers", fields("code", code, "amount", 500, "currency", "CNY"), more);
    }

    Answer generate(String batchNo, int count, Object... more) {
        return post(
                "/v1/voucher-batches",
                fields("batch_no", batchNo, "count", count, "amount", 500, "currency", "CNY"),
                more);
    }

    Answer upload(String batchNo, byte[] file) {
        return api.send("POST", "/v1/voucher-files?currency=CNY&batch_no=" + batchNo, file);
    }

    String download(String batchNo) {
        return api.get("/v1/voucher-batches/" + batchNo + "/codes").expect(200).text();
    }

    Answer redeem(String redemptionNo, String code, Object... more) {
        return post("/v1/redemptions", fields("redemption_no", redemptionNo, "code", code), more);
    }

    Answer get(String code) {
        return api.get("/v1/vouchers/" + code).expect(200);
    }

    void disable(String path, boolean disabled) {
        api.send("PATCH", path, Json.write(fields("disabled", disabled)).getBytes(UTF_8))
                .expect(200);
    }

    /** Each of the voucher's redemptions as its number and status, newest first. */
    List<String> redemptions(String code) {
        return Office.lines(
                api.all("/v1/redemptions?limit=2&voucher_id=" + get(code).get("id")), "order_no", "status");
    }

    private Answer post(String path, Map<String, Object> body, Object... more) {
        body.putAll(fields(more));
        return api.post(path, body);
    }

    /** How many answers had each status, or status and problem code. */
    static Map<String, Long> tally(List<Answer> answers) {
        return answers.stream()
                .collect(Collectors.groupingBy(
                        answer -> answer.status() < 400
                                ? "" + answer.status()
                                : answer.status() + " " + answer.get("code"),
                        Collectors.counting()));
    }
}
