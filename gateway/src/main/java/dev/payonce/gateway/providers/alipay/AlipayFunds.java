package dev.payonce.gateway.providers.alipay;

import dev.payonce.gateway.infra.file.FoldedRow;
import dev.payonce.gateway.infra.file.NamedColumn;
import dev.payonce.gateway.infra.file.TableRow;
import dev.payonce.gateway.providers.bill.BillFormat;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.bill.BillRow;
import dev.payonce.gateway.providers.bill.FundMovements;
import dev.payonce.gateway.providers.bill.TableLayout;
import java.util.List;

/** Alipay's account bill, 账务明细. */
final class AlipayFunds extends TableLayout {
    static final BillFormat FORMAT =
            new BillFormat.Tabular(BillKind.FUNDS, "账务流水号", "发生时间", AlipayFrame.around(AlipayFunds::new));

    private final NamedColumn ref;
    private final NamedColumn no;
    private final NamedColumn type;
    private final NamedColumn income;
    private final NamedColumn outgo;
    private final FundMovements movements = new FundMovements();

    private AlipayFunds(FoldedRow header) {
        super(header.required("发生时间"), "支出合计", "收入合计", "列表结束");
        ref = header.required("业务流水号");
        no = header.required("商户订单号");
        type = header.required("业务类型");
        income = header.required("收入金额(+元)");
        outgo = header.required("支出金额(-元)");
    }

    @Override
    protected BillRow read(TableRow row) {
        long in = row.fen(income);
        long out = Math.abs(row.fen(outgo));
        if (in < 0 || (in != 0 && out != 0)) {
            throw row.bad(income, "but a row is either income or outgo");
        }
        return movements.add(row, row.text(type), out == 0, row.number(no), row.number(ref), in + out, row.time(time));
    }

    @Override
    protected void check(List<FoldedRow> footer) {
        AlipayFrame.checkTotals(footer, "支出合计", movements.outgoingCount, movements.outgoingFen);
        AlipayFrame.checkTotals(footer, "收入合计", movements.incomingCount, movements.incomingFen);
    }
}
