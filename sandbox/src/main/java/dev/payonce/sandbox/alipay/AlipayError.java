package dev.payonce.sandbox.alipay;

import dev.payonce.sandbox.store.Json;
import dev.payonce.sandbox.wire.Rejection;

/** Alipay's errors: the gateway's own, and those of a trade. */
final class AlipayError {
    private AlipayError() {}

    static Rejection missing(String parameter) {
        return of("40001", "Missing Required Arguments", "isv.missing-" + parameter, "缺少参数 " + parameter);
    }

    static Rejection invalid(String parameter, String why) {
        return of("40002", "Invalid Arguments", "isv.invalid-" + parameter, why);
    }

    static Rejection business(String subCode, String why) {
        return failed("ACQ." + subCode, why);
    }

    /** Outside trades a code has no prefix. */
    static Rejection failed(String subCode, String why) {
        return of("40004", "Business Failed", subCode, why);
    }

    static Rejection parameter(String why) {
        return business("INVALID_PARAMETER", why);
    }

    static Rejection of(String code, String message, String subCode, String why) {
        return new Rejection(Json.object()
                .put("code", code)
                .put("msg", message)
                .put("sub_code", subCode)
                .put("sub_msg", why));
    }
}
