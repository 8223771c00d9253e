package dev.payonce.gateway.providers.bill;

import java.util.List;

/** WeChat Pay's fund-flow bill, which names no account. */
final class WeChatFunds extends Layout {
    private static final String COUNT = "资金流水总笔数";

    private final Column ref;
    private final Column no;
    private final Column type;
    private final Column direction;
    private final Column amount;
    private final FundMovement movement = new FundMovement();

    WeChatFunds(Line header) {
        super(header.required("记账时间"), COUNT);
        ref = header.required("微信支付业务单号");
        no = header.required("业务凭证号");
        type = header.required("业务类型");
        direction = header.required("收支类型");
        amount = header.required("收支金额(元)", "收支金额");
    }

    @Override
    BillRow read(Row row) {
        boolean incoming = switch (row.text(direction)) {
            case "收入" -> true;
            case "支出" -> false;
            default -> throw row.bad(direction, "where 收入 or 支出 belongs");
        };
        return movement.add(
                row,
                row.text(type),
                incoming,
                row.number(no),
                row.number(ref),
                row.unsignedFen(amount),
                row.time(time));
    }

    @Override
    void check(List<Line> lines) {
        var footer = WeChatFooter.of(lines);
        footer.checkCount(COUNT, movement.incomingCount + movement.outgoingCount);
        footer.checkCount("收入笔数", movement.incomingCount);
        footer.checkCount("支出笔数", movement.outgoingCount);
        footer.checkSum(footer.names().required("收入金额"), movement.incomingFen);
        footer.checkSum(footer.names().required("支出金额"), movement.outgoingFen);
    }
}
