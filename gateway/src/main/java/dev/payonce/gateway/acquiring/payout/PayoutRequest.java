package dev.payonce.gateway.acquiring.payout;

import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Recipient;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Duration;

/** A payout's terms. {@code remark} is shown to the recipient. */
public record PayoutRequest(PayoutId id, Money amount, Provider provider, Recipient recipient, String remark) {
    private static final long WECHAT_NAME_FROM_FEN = 200_000;

    /** The smallest payout that the provider makes, in fen. */
    public static long leastFen(Provider provider) {
        return provider == Provider.named("unionpay") ? 1 : 10;
    }

    /** Refuses what the provider is known to refuse, since its own refusal may not be enough to fail a payout. */
    public void requireSendable() {
        String through = " through " + provider.name();
        if (!amount.currency().equals(Money.CNY)) {
            throw Refusal.invalid("currency", "must be CNY");
        }
        if (amount.minor() < leastFen(provider)) {
            throw Refusal.invalid("amount", "must be at least " + leastFen(provider) + through);
        }
        String accounts = switch (provider.name()) {
            case "wechat" -> "[A-Za-z0-9_-]{6,64}";
            case "alipay" -> "[!-~]{6,100}";
            case "unionpay" -> "[0-9]{13,19}";
            default -> throw Refusal.invalid("provider", "must be wechat, alipay or unionpay");
        };
        if (!recipient.account().matches(accounts)) {
            throw Refusal.invalid("recipient.account", "is not an account that can be paid" + through);
        }
        boolean needsName = switch (provider.name()) {
            case "wechat" -> amount.minor() >= WECHAT_NAME_FROM_FEN;
            case "alipay" -> !recipient.hasAlipayUserId();
            default -> true;
        };
        if (needsName && recipient.name() == null) {
            throw Refusal.invalid("recipient.name", "is required for this payout" + through);
        }
        // UnionPay packs the name among other fields, and has no way to escape these.
        if (recipient.name() != null && !recipient.name().matches("[^&={}]+")) {
            throw Refusal.invalid("recipient.name", "must not hold &, =, { or }");
        }
    }

    /** Only Alipay's query ever takes a success back. */
    Duration bounceWindow() {
        return provider == Provider.named("alipay") ? Duration.ofDays(7) : Duration.ZERO;
    }

    /** Refuses a repeat whose terms differ from those that were stored. */
    void requireSameAs(Payout known, PayoutSource funding) {
        Instruction instruction = known.instruction();
        Refusal.unlessSame("amount", instruction.amount().minor(), amount.minor());
        Refusal.unlessSame("currency", instruction.amount().currency(), amount.currency());
        Refusal.unlessSame("provider", instruction.route().provider().name(), provider.name());
        Refusal.unlessSame("recipient", known.recipient(), recipient);
        Refusal.unlessSame("remark", known.remark(), remark);
        Refusal.unlessSame("funding", Names.of(known.funding()), Names.of(funding));
    }
}
