package dev.payonce.sandbox.wechat;

import dev.payonce.sandbox.books.Operation;
import dev.payonce.sandbox.script.Fault;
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
    STATEMENT_CREATING(400),
    NO_STATEMENT_EXIST(400),
    SIGN_ERROR(401),
    NOTENOUGH(403),
    NOT_ENOUGH(403),
    NO_AUTH(403),
    OUT_TRADE_NO_USED(403),
    RULE_LIMIT(403),
    USER_ACCOUNT_ABNORMAL(403),
    NOT_FOUND(404),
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

    static Rejection of(Fault fault, Operation operation) {
        boolean refund = operation == Operation.REFUND || operation == Operation.REFUND_QUERY;
        return switch (fault) {
            case NOT_FOUND ->
                switch (operation) {
                    case REFUND, REFUND_QUERY -> RESOURCE_NOT_EXISTS.because("记录不存在");
                    case PAYOUT, PAYOUT_QUERY, PAYOUT_CANCEL -> NOT_FOUND.because("记录不存在");
                    case BILL -> of(Fault.NO_BILL, operation);
                    default -> ORDER_NOT_EXIST.because("订单不存在");
                };
            case THROTTLED -> FREQUENCY_LIMITED.because("频率超限");
            case REFUSED -> refund ? USER_ACCOUNT_ABNORMAL.because("用户账号已注销") : NO_AUTH.because("商户暂无权限");
            case AUTH_ERROR -> SIGN_ERROR.because("签名错误");
            case SHORT_BALANCE -> NOT_ENOUGH.because("基本账户余额不足");
            case NOT_READY -> STATEMENT_CREATING.because("账单生成中");
            case NO_BILL -> NO_STATEMENT_EXIST.because("账单文件不存在");
            default -> SYSTEM_ERROR.because("系统错误");
        };
    }

    static int status(ObjectNode answer) {
        String code = Json.text(answer, "code");
        return code != null ? valueOf(code).status : answer.isEmpty() ? 204 : 200;
    }
}
