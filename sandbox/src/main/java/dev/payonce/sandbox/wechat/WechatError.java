package dev.payonce.sandbox.wechat;

import dev.payonce.sandbox.store.Json;
import dev.payonce.sandbox.wire.Rejection;
import tools.jackson.databind.node.ObjectNode;

/** WeChat Pay's error codes, with the HTTP status of each. */
enum WechatError {
    USERPAYING(202),
    PARAM_ERROR(400),
    INVALID_REQUEST(400),
    APPID_MCHID_NOT_MATCH(400),
    AUTH_CODE_INVALID(400),
    ORDERPAID(400),
    ORDER_CLOSED(400),
    ORDERREVERSED(400),
    SIGN_ERROR(401),
    NOTENOUGH(403),
    NOT_ENOUGH(403),
    NO_AUTH(403),
    OUT_TRADE_NO_USED(403),
    RULE_LIMIT(403),
    USER_ACCOUNT_ABNORMAL(403),
    ORDER_NOT_EXIST(404),
    RESOURCE_NOT_EXISTS(404),
    FREQUENCY_LIMITED(429),
    SYSTEM_ERROR(500),
    /** What {@link Fault#UNKNOWN_STATUS} puts in an answer that has no state of its own. */
    UNDER_REVIEW(202);

    private final int status;

    WechatError(int status) {
        this.status = status;
    }

    Rejection because(String message) {
        return new Rejection(Json.object().put("code", name()).put("message", message));
    }

    static int status(ObjectNode answer) {
        String code = Json.text(answer, "code");
        return code != null ? valueOf(code).status : answer.isEmpty() ? 204 : 200;
    }
}
