package dev.payonce.gateway.providers.wechat;

import dev.payonce.gateway.infra.file.FoldedRow;
import dev.payonce.gateway.infra.file.NamedColumn;
import dev.payonce.gateway.infra.file.TableRow;
import dev.payonce.gateway.providers.bill.BillFormat;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.bill.BillRow;
import dev.payonce.gateway.providers.bill.FundMovements;
import dev.payonce.gateway.providers.bill.TableLayout;
import java.util.List;

/** WeChat Pay's fund-flow bill, which names no account. */
final class WeChatFunds extends TableLayout {
    static final BillFormat FORMAT =
            new BillFormat.Tabular(BillKind.FUNDS, "资金流水单号", "收支类型", (_, header, _) -> new WeChatFunds(header));

    private static final String COUNT = "资金流水总笔数";

    private final NamedColumn ref;
    private final NamedColumn no;
    private final NamedColumn type;
    private final NamedColumn direction;
    private final NamedColumn amount;
    private final FundMovements movements = new FundMovements();

    private WeChatFunds(FoldedRow header) {
        super(header.required("记账时间"), COUNT);
        ref = header.required("微信支付业务单号");
        no = header.required("业务凭证号");
        type = header.required("业务类型");
        direction = header.required("收支类型");
        amount = header.required("收支金额(元)", "收支金额");
    }

    @Override
    protected BillRow read(TableRow row) {
        boolean incoming = switch (row.text(direction)) {
            case "收入" -> true;
            case "支出" -> false;
            default -> throw row.bad(direction, "where 收入 or 支出 belongs");
        };
        return movements.add(
                row,
                row.text(type),
                incoming,
                row.number(no),
                row.number(ref),
                row.unsignedFen(amount),
                row.time(time));
    }

    @Override
    protected void check(List<FoldedRow> lines) {
        var footer = WeChatFooter.of(lines);
        footer.checkCount(COUNT, movements.incomingCount + movements.outgoingCount);
        footer.checkCount("收入笔数", movements.incomingCount);
        footer.checkCount("支出笔数", movements.outgoingCount);
        footer.checkSum(footer.names().required("收入金额"), movements.incomingFen);
        footer.checkSum(footer.names().required("支出金额"), movements.outgoingFen);
    }
}
