package dev.payonce.gateway.provider;

import dev.payonce.gateway.instruction.Ask;
import dev.payonce.gateway.instruction.Dispatch;
import dev.payonce.gateway.instruction.Flow;
import dev.payonce.gateway.instruction.Instruction;
import dev.payonce.gateway.instruction.InstructionNo;
import dev.payonce.gateway.instruction.Look;
import dev.payonce.gateway.instruction.Outcome.Declined;
import dev.payonce.gateway.instruction.Report;
import dev.payonce.gateway.instruction.Route;
import dev.payonce.gateway.value.MerchantId;
import dev.payonce.gateway.value.Money;
import dev.payonce.gateway.value.PayCode;
import dev.payonce.gateway.value.Provider;
import java.time.Instant;

/** Instructions of every kind for one provider, recorded at one time. */
public record Dispatches(Provider provider, Instant now) {
    public static final String REFERENCE = "TEA-1";
    public static final Money PRICE = Money.fen(1990);
    public static final Ask.Payer PAYER = new Ask.Payer("2088102100000001", null, "https://shop.example/back?a=1&b=2");
    private static final MerchantId MERCHANT = new MerchantId(1);

    public Dispatch scan(String digits) {
        return new Dispatch(charge(new Ask.Scan("hash")), "奶茶", null, new PayCode(provider, digits));
    }

    public Dispatch order(Flow flow) {
        return order(flow, PAYER);
    }

    public Dispatch order(Flow flow, Ask.Payer payer) {
        return new Dispatch(charge(new Ask.Order(flow, now.plusSeconds(600), payer)), "奶茶", null, null);
    }

    public Dispatch refund(Dispatch charge, long fen) {
        var ask = new Ask.Refund(charge.instruction().no(), "BACK-1", "太甜了");
        Instruction refund = draft(InstructionNo.forRefund(MERCHANT, now), ask, Money.fen(fen));
        return new Dispatch(refund, charge.subject(), charge.instruction(), null);
    }

    public Instruction draft(InstructionNo no, Ask ask, Money amount) {
        return Instruction.draft(
                no, REFERENCE, ask, amount, new Route(1, provider, "payee"), now, new Look(Look.Step.QUERY, now));
    }

    public static String number(Dispatch dispatch) {
        return dispatch.instruction().no().value();
    }

    /** An outcome as the tests' tables write it. */
    public static String kind(Report report) {
        return report.outcome() instanceof Declined declined && declined.reverseAnyway()
                ? "DeclinedAndReverse"
                : report.outcome().getClass().getSimpleName();
    }

    private Instruction charge(Ask ask) {
        return draft(InstructionNo.forCharge(MERCHANT, now), ask, PRICE);
    }
}
