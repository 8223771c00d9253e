package dev.payonce.gateway.providers.channel;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.NextAction;
import dev.payonce.gateway.core.instruction.Outcome.Declined;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.Route;
import dev.payonce.gateway.core.provider.PayCode;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import java.time.Instant;

/** Instructions of every kind for one provider, recorded at one time. */
public record Dispatches(Provider provider, Instant now) {
    public static final String REFERENCE = "TEA-1";
    public static final Money PRICE = Money.fen(1990);
    public static final InstructionRequest.Payer PAYER =
            new InstructionRequest.Payer("2088102100000001", null, "https://shop.example/back?a=1&b=2");
    private static final MerchantId MERCHANT = new MerchantId(1);

    public Dispatch scan(String digits) {
        return new Dispatch(charge(new InstructionRequest.Scan("hash")), "奶茶", null, new PayCode(provider, digits));
    }

    public Dispatch order(Flow flow) {
        return order(flow, PAYER);
    }

    public Dispatch order(Flow flow, InstructionRequest.Payer payer) {
        return new Dispatch(charge(new InstructionRequest.Order(flow, now.plusSeconds(600), payer)), "奶茶", null, null);
    }

    public Dispatch refund(Dispatch charge, long fen) {
        var request = new InstructionRequest.Refund(charge.instruction().no(), "BACK-1", "太甜了");
        Instruction refund = draft(InstructionNo.forRefund(MERCHANT, now), request, Money.fen(fen));
        return new Dispatch(refund, charge.subject(), charge.instruction(), null);
    }

    public Instruction draft(InstructionNo no, InstructionRequest request, Money amount) {
        return Instruction.draft(
                no,
                REFERENCE,
                request,
                amount,
                new Route(1, provider, "payee"),
                now,
                new NextAction(NextAction.Step.QUERY, now));
    }

    public static String number(Dispatch dispatch) {
        return dispatch.instruction().no().value();
    }

    /** An outcome as the tests' tables write it. */
    public static String kind(ProviderReport report) {
        return report.outcome() instanceof Declined declined && declined.reverseAnyway()
                ? "DeclinedAndReverse"
                : report.outcome().getClass().getSimpleName();
    }

    private Instruction charge(InstructionRequest request) {
        return draft(InstructionNo.forCharge(MERCHANT, now), request, PRICE);
    }
}
