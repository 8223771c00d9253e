package dev.payonce.gateway.providers.wechat;

import dev.payonce.gateway.infra.file.FoldedRow;
import dev.payonce.gateway.infra.file.NamedColumn;
import dev.payonce.gateway.infra.file.TableRow;
import dev.payonce.gateway.infra.value.Fund;
import dev.payonce.gateway.providers.bill.BillFormat;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.bill.BillRow;
import dev.payonce.gateway.providers.bill.BillRow.Kind;
import dev.payonce.gateway.providers.bill.BillTotals;
import dev.payonce.gateway.providers.bill.TableLayout;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** WeChat Pay's trade bill: ALL, SUCCESS or REFUND, in the current layout or the old one. */
final class WeChatTrades extends TableLayout {
    static final BillFormat FORMAT = new BillFormat.Tabular(
            BillKind.TRADES, "微信订单号", "交易状态", (_, header, totals) -> new WeChatTrades(header, totals));

    private static final String COUNT = "总交易单数";

    /** A column that the footer adds up, under one of these names. */
    private static final class Sum {
        private final NamedColumn column;
        private final String[] totalNames;
        private long last;
        private long fen;

        Sum(NamedColumn column, String... totalNames) {
            this.column = column;
            this.totalNames = totalNames;
        }
    }

    private final BillTotals totals;
    private final FoldedRow header;
    private final NamedColumn refundTime;
    private final NamedColumn account;
    private final NamedColumn state;
    private final NamedColumn currency;
    private final NamedColumn orderNo;
    private final NamedColumn orderRef;
    private final NamedColumn refundNo;
    private final NamedColumn refundRef;
    private final NamedColumn refundState;
    private final NamedColumn bank;
    private final Sum paid;
    private final Sum refunded;
    private final Sum credited;
    private final Sum debited;
    private final Sum fees;
    private final List<Sum> sums = new ArrayList<>();
    private long count;

    private WeChatTrades(FoldedRow header, BillTotals totals) {
        super(header.required("交易时间"), COUNT);
        this.totals = totals;
        this.header = header;
        // The old REFUND bill has the payment's time in 交易时间.
        refundTime = header.optional("退款申请时间", "交易时间");
        account = header.required("商户号");
        state = header.required("交易状态");
        currency = header.optional("货币种类");
        orderNo = header.required("商户订单号");
        orderRef = header.required("微信订单号");
        refundNo = header.optional("商户退款单号");
        refundRef = header.optional("微信退款单号");
        refundState = header.optional("退款状态");
        bank = header.optional("付款银行");
        fees = new Sum(header.required("手续费"), "手续费总金额");
        // 应结订单金额 and 退款金额 are net of coupons wherever the gross columns stand beside them.
        paid = new Sum(header.required("订单金额", "总金额"), "订单总金额", "总交易额");
        if (paid.column.name().equals("总金额")) {
            refunded = new Sum(header.optional("退款金额"), "总退款金额", "退款总金额");
            credited = paid;
            debited = refunded;
        } else {
            refunded = new Sum(header.optional("申请退款金额"), "申请退款总金额");
            credited = new Sum(header.optional("应结订单金额"), "应结订单总金额");
            debited = new Sum(header.optional("退款金额"), "退款总金额");
            sums.addAll(List.of(credited, debited));
        }
        sums.add(new Sum(
                header.optional("充值券退款金额", "企业红包退款金额", "代金券或立减优惠退款金额"), "充值券退款总金额", "总企业红包退款金额", "总代金券或立减优惠退款金额"));
        sums.addAll(List.of(paid, refunded, fees));
    }

    @Override
    protected BillRow read(TableRow row) {
        count++;
        for (Sum sum : sums) {
            sum.last = row.fen(sum.column);
            sum.fen += sum.last;
        }
        totals.account(row.line(), row.requiredNumber(account));
        if (currency.exists() && !row.text(currency).equals("CNY")) {
            throw row.bad(currency, "and only CNY is read");
        }
        String order = row.requiredNumber(orderNo);
        String ref = row.requiredNumber(orderRef);
        return switch (row.text(state)) {
            case "SUCCESS" -> row(row, Kind.PAYMENT, order, "", ref, paid);
            case "REFUND" -> {
                Stream.of(refundNo, refundRef, refunded.column)
                        .filter(column -> !column.exists())
                        .forEach(column -> header.required(column.name()));
                yield row(
                        row, Kind.REFUND, row.requiredNumber(refundNo), order, row.requiredNumber(refundRef), refunded);
            }
            // Which of the two columns holds a reversal's amount is not documented.
            case "REVOKED" -> row(row, Kind.REVERSAL, order, order, ref, refunded.last == 0 ? paid : refunded);
            default -> throw row.bad(state, "where SUCCESS, REFUND or REVOKED belongs");
        };
    }

    private BillRow row(TableRow row, Kind kind, String no, String originalNo, String ref, Sum gross) {
        boolean payment = kind == Kind.PAYMENT;
        boolean pending = kind == Kind.REFUND && !row.text(refundState).equals("SUCCESS");
        Instant at = row.time(kind == Kind.REFUND ? refundTime : time);
        return new BillRow(
                row.line(),
                kind,
                payment,
                no,
                originalNo,
                ref,
                "",
                row.unsignedFen(gross.column),
                fees.last,
                at,
                pending,
                coupon(row, gross),
                payment
                        ? totals.provider()
                                .fundOf(row.text(bank))
                                .filter(fund -> fund.source() != Fund.Source.OTHER)
                                .orElse(null)
                        : null);
    }

    private long coupon(TableRow row, Sum gross) {
        Sum net = gross.equals(paid) ? credited : debited;
        long coupon = net.column.exists() ? gross.last - row.unsignedFen(net.column) : 0;
        if (coupon < 0) {
            throw row.bad(net.column, "which is more than the row's " + gross.column.name());
        }
        return coupon;
    }

    @Override
    protected void check(List<FoldedRow> lines) {
        var footer = WeChatFooter.of(lines);
        footer.checkCount(COUNT, count);
        for (Sum sum : sums) {
            // An amount that is handed on must have been checked.
            boolean needed = sum.fen != 0 && List.of(paid, refunded, fees).contains(sum);
            NamedColumn total = needed
                    ? footer.names().required(sum.totalNames)
                    : footer.names().optional(sum.totalNames);
            if (total.exists() && sum.column.exists()) {
                footer.checkSum(total, sum.fen);
            }
        }
    }
}
