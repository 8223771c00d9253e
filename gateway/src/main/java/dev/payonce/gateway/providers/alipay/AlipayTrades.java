package dev.payonce.gateway.providers.alipay;

import dev.payonce.gateway.infra.file.FoldedRow;
import dev.payonce.gateway.infra.file.NamedColumn;
import dev.payonce.gateway.infra.file.TableRow;
import dev.payonce.gateway.providers.bill.BillFormat;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.bill.BillRow;
import dev.payonce.gateway.providers.bill.BillRow.Kind;
import dev.payonce.gateway.providers.bill.TableLayout;
import java.util.List;
import java.util.stream.Stream;

/** Alipay's trade bill, 业务明细. */
final class AlipayTrades extends TableLayout {
    static final BillFormat FORMAT =
            new BillFormat.Tabular(BillKind.TRADES, "支付宝交易号", "完成时间", AlipayFrame.around(AlipayTrades::new));

    private static final class Side {
        private long count;
        private long receivedFen;
        private long discountFen;
    }

    private final NamedColumn ref;
    private final NamedColumn orderNo;
    private final NamedColumn type;
    private final NamedColumn refundNo;
    private final NamedColumn gross;
    private final NamedColumn received;
    private final NamedColumn discount;
    private final NamedColumn fee;
    private final List<NamedColumn> reductions;
    private final Side payments = new Side();
    private final Side refunds = new Side();

    private AlipayTrades(FoldedRow header) {
        super(header.required("完成时间"), "交易合计", "列表结束");
        ref = header.required("支付宝交易号");
        orderNo = header.required("商户订单号");
        type = header.required("业务类型");
        refundNo = header.required("退款批次号/请求号");
        gross = header.required("订单金额(元)");
        received = header.required("商家实收(元)");
        discount = header.required("商家优惠(元)");
        fee = header.required("服务费(元)");
        reductions = Stream.of("支付宝红包", "集分宝", "支付宝优惠", "商家优惠", "券核销金额", "商家红包消费金额", "卡消费金额")
                .map(name -> header.optional(name + "(元)"))
                .toList();
    }

    @Override
    protected BillRow read(TableRow row) {
        boolean payment = switch (row.text(type)) {
            case "交易" -> true;
            case "退款" -> false;
            default -> throw row.bad(type, "where 交易 or 退款 belongs");
        };
        long fen = payment ? row.unsignedFen(gross) : Math.abs(row.fen(gross));
        long receivedFen = row.fen(received);
        checkGross(row, fen - Math.abs(receivedFen));
        Side side = payment ? payments : refunds;
        side.count++;
        side.receivedFen += receivedFen;
        side.discountFen += row.fen(discount);

        String order = row.requiredNumber(orderNo);
        String request = payment ? "" : row.number(refundNo);
        String no = request.isEmpty() ? order : request;
        Kind kind = payment ? Kind.PAYMENT : no.equals(order) ? Kind.REVERSAL : Kind.REFUND;
        // The sign of 服务费 is not documented, so the row's type decides it.
        long feeFen = Math.abs(row.fen(fee)) * (payment ? 1 : -1);
        return new BillRow(
                row.line(),
                kind,
                payment,
                no,
                payment ? "" : order,
                row.requiredNumber(ref),
                "",
                fen,
                feeFen,
                row.time(time),
                false,
                fen - Math.abs(receivedFen),
                null);
    }

    /** The footer adds up only what was received, so the gross amount is tied to that row by row. */
    private void checkGross(TableRow row, long gapFen) {
        if (gapFen != 0
                && (gapFen < 0
                        || gapFen
                                > reductions.stream()
                                        .mapToLong(column -> Math.abs(row.fen(column)))
                                        .sum())) {
            throw row.bad(gross, "which disagrees with the row's " + received.name() + " and its discounts");
        }
    }

    @Override
    protected void check(List<FoldedRow> footer) {
        AlipayFrame.checkTotals(footer, "交易合计", payments.count, payments.receivedFen, payments.discountFen);
        AlipayFrame.checkTotals(footer, "退款合计", refunds.count, refunds.receivedFen, refunds.discountFen);
    }
}
