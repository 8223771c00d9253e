package dev.payonce.gateway.providers.bill;

import dev.payonce.gateway.infra.file.TableRow;
import dev.payonce.gateway.providers.bill.BillRow.Kind;
import java.time.Instant;

/** Sorts a fund statement's rows, whose types no provider lists in full, and counts them by direction. */
public final class FundMovements {
    public long incomingCount;
    public long incomingFen;
    public long outgoingCount;
    public long outgoingFen;

    public BillRow add(TableRow row, String type, boolean incoming, String no, String ref, long fen, Instant time) {
        if (incoming) {
            incomingCount++;
            incomingFen += fen;
        } else {
            outgoingCount++;
            outgoingFen += fen;
        }
        return new BillRow(row.line(), kind(type, incoming), incoming, no, "", ref, "", fen, 0, time, false, 0, null);
    }

    private static Kind kind(String type, boolean incoming) {
        return switch (type) {
            case "交易", "在线支付", "交易付款" -> incoming ? Kind.PAYMENT : Kind.OTHER;
            case "退款", "交易退款", "退款退回" -> Kind.REFUND;
            case "收费", "退费" -> Kind.FEE;
            // An incoming 转账 is someone else's transfer, not the return of a payout.
            case "转账" -> incoming ? Kind.OTHER : Kind.PAYOUT;
            case "退票" -> Kind.PAYOUT;
            case String other when other.contains("手续费") -> Kind.FEE;
            case String other when other.contains("商家转账") || other.contains("企业付款") -> Kind.PAYOUT;
            case String other when other.contains("提现") -> Kind.WITHDRAWAL;
            default -> Kind.OTHER;
        };
    }
}
