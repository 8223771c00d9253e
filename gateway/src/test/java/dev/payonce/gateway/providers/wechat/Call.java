package dev.payonce.gateway.providers.wechat;

import static dev.payonce.gateway.support.TestProviders.WECHAT;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.Route;
import dev.payonce.gateway.core.provider.PayCode;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.providers.channel.TestConnector;
import java.io.IOException;
import java.time.Instant;

/** Each call that a connector can be asked to make, and the instructions to make it about. */
enum Call {
    PAY_CODE,
    ORDER,
    QUERY_PAY_CODE,
    QUERY_ORDER,
    CLOSE,
    REVERSE,
    REFUND,
    QUERY_REFUND;

    static final String DIGITS = "134567890123456789";
    static final String REFERENCE = "TEA-1";
    static final Money PRICE = Money.fen(1850);
    static final InstructionRequest.Payer PAYER =
            new InstructionRequest.Payer("o-payer", "203.0.113.7", "https://shop.example/back?a=1&b=2");
    private static final MerchantId MERCHANT = new MerchantId(1);

    ProviderReport make(TestConnector connector) throws IOException {
        return switch (this) {
            case PAY_CODE -> connector.send(scan(DIGITS));
            case ORDER -> connector.send(order(Flow.QR, PAYER));
            case QUERY_PAY_CODE -> connector.query(scan(DIGITS));
            case QUERY_ORDER -> connector.query(order(Flow.QR, PAYER));
            case CLOSE -> connector.close(order(Flow.QR, PAYER));
            case REVERSE -> connector.reverse(scan(DIGITS));
            case REFUND -> connector.send(refund(scan(DIGITS), 600));
            case QUERY_REFUND -> connector.query(refund(scan(DIGITS), 600));
        };
    }

    static Dispatch scan(String digits) {
        return new Dispatch(charge(new InstructionRequest.Scan("hash")), "奶茶", null, new PayCode(WECHAT, digits));
    }

    static Dispatch order(Flow flow, InstructionRequest.Payer payer) {
        return new Dispatch(
                charge(new InstructionRequest.Order(flow, Instant.now().plusSeconds(600), payer)), "奶茶", null, null);
    }

    static Dispatch refund(Dispatch charge, long fen) {
        var request = new InstructionRequest.Refund(charge.instruction().no(), "BACK-1", "太甜了");
        Instruction refund = draft(InstructionNo.forRefund(MERCHANT, Instant.now()), request, Money.fen(fen));
        return new Dispatch(refund, charge.subject(), charge.instruction(), null);
    }

    private static Instruction charge(InstructionRequest request) {
        return draft(InstructionNo.forCharge(MERCHANT, Instant.now()), request, PRICE);
    }

    private static Instruction draft(InstructionNo no, InstructionRequest request, Money amount) {
        Instant now = Instant.now();
        var route = new Route(1, WECHAT, Script.MCH_ID);
        return Instruction.draft(
                no,
                REFERENCE,
                request,
                amount,
                route,
                now,
                WeChatPay.PROTOCOL.timing().firstAction(request, now));
    }
}
