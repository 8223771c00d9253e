package dev.payonce.gateway.providers.bill;

import java.util.List;

/** Alipay's account bill, 账务明细. */
final class AlipayFunds extends Layout {
    private final Column ref;
    private final Column no;
    private final Column type;
    private final Column income;
    private final Column outgo;
    private final FundMovement movement = new FundMovement();

    AlipayFunds(Line header) {
        super(header.required("发生时间"), "支出合计", "收入合计", "列表结束");
        ref = header.required("业务流水号");
        no = header.required("商户订单号");
        type = header.required("业务类型");
        income = header.required("收入金额(+元)");
        outgo = header.required("支出金额(-元)");
    }

    @Override
    BillRow read(Row row) {
        long in = row.fen(income);
        long out = Math.abs(row.fen(outgo));
        if (in < 0 || (in != 0 && out != 0)) {
            throw row.bad(income, "but a row is either income or outgo");
        }
        return movement.add(row, row.text(type), out == 0, row.number(no), row.number(ref), in + out, row.time(time));
    }

    @Override
    void check(List<Line> footer) {
        AlipayFrame.checkTotals(footer, "支出合计", movement.outgoingCount, movement.outgoingFen);
        AlipayFrame.checkTotals(footer, "收入合计", movement.incomingCount, movement.incomingFen);
    }
}
