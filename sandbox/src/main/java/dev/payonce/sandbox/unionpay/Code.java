package dev.payonce.sandbox.unionpay;

import dev.payonce.sandbox.store.Json;
import dev.payonce.sandbox.wire.Rejection;
import tools.jackson.databind.node.ObjectNode;

/** UnionPay's response codes. There are no named states: a query answers with the code of what it asked about. */
enum Code {
    SUCCESS("00", "成功"),
    FAILED("01", "交易失败"),
    UNCLEAR("04", "交易状态未明，请查询对账结果"),
    IN_PROGRESS("05", "交易已受理，请稍后查询交易结果"),
    BUSY("06", "系统繁忙，请稍后再试"),
    BAD_FORMAT("10", "报文格式错误"),
    BAD_SIGNATURE("11", "验证签名失败"),
    DUPLICATE("12", "重复交易"),
    MISSING_FIELD("13", "报文交易要素缺失"),
    DECLINED("30", "交易未通过"),
    MERCHANT_STATE("31", "商户状态不正确"),
    NOT_FOUND("34", "查无此交易"),
    NO_ORIGINAL("35", "原交易不存在或状态不正确"),
    MISMATCH("36", "与原交易信息不符"),
    ASKED_TOO_OFTEN("37", "已超过最大查询次数或操作过于频繁"),
    RISK("38", "银联风险受限"),
    ALREADY_RETURNED("45", "已被成功退货或已被成功撤销"),
    BAD_CARD("61", "输入的卡号无效"),
    SHORT_BALANCE("64", "卡上余额不足"),
    NO_FILE("98", "文件不存在"),
    /** One that UnionPay has never defined. */
    UNHEARD_OF("Z9", "审核中");

    private final String digits;
    private final String meaning;

    Code(String digits, String meaning) {
        this.digits = digits;
        this.meaning = meaning;
    }

    /** As the code of the call itself. */
    ObjectNode into(ObjectNode fields) {
        return fields.put("respCode", digits).put("respMsg", message(""));
    }

    /** As the code of the transaction that a query asked about. */
    ObjectNode asOriginal(ObjectNode fields) {
        return fields.put("origRespCode", digits).put("origRespMsg", message(""));
    }

    Rejection rejection() {
        return new Rejection(into(Json.object()));
    }

    Rejection about(String field) {
        return new Rejection(into(Json.object()).put("respMsg", message(" " + field)));
    }

    private String message(String detail) {
        return meaning + detail + "[" + digits + "00000]";
    }
}
