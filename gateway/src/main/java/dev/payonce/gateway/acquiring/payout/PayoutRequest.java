package dev.payonce.gateway.acquiring.payout;

import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.provider.PayoutTerms;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Recipient;
import dev.payonce.gateway.infra.value.Refusal;
import java.util.List;

/** A payout's terms. {@code remark} is shown to the recipient. */
public record PayoutRequest(PayoutId id, Money amount, Provider provider, Recipient recipient, String remark) {
    /** Refuses a provider that makes no payouts. */
    public static PayoutTerms termsOf(Provider provider) {
        return provider.payoutTerms().orElseThrow(() -> {
            List<String> names =
                    List.of(Provider.names(each -> each.payoutTerms().isPresent()));
            String others = String.join(", ", names.subList(0, names.size() - 1));
            return Refusal.invalid("provider", "must be " + others + " or " + names.getLast());
        });
    }

    /** Refuses what the provider is known to refuse, since its own refusal may not be enough to fail a payout. */
    public void requireSendable() {
        String through = " through " + provider.name();
        if (!amount.currency().equals(Money.CNY)) {
            throw Refusal.invalid("currency", "must be CNY");
        }
        PayoutTerms terms = termsOf(provider);
        if (amount.minor() < terms.leastFen()) {
            throw Refusal.invalid("amount", "must be at least " + terms.leastFen() + through);
        }
        if (!terms.accounts().matcher(recipient.account()).matches()) {
            throw Refusal.invalid("recipient.account", "is not an account that can be paid" + through);
        }
        if (terms.needsName().test(amount, recipient) && recipient.name() == null) {
            throw Refusal.invalid("recipient.name", "is required for this payout" + through);
        }
        // A provider may pack the name among other fields, and have no way to escape these.
        if (recipient.name() != null && !recipient.name().matches("[^&={}]+")) {
            throw Refusal.invalid("recipient.name", "must not hold &, =, { or }");
        }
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
