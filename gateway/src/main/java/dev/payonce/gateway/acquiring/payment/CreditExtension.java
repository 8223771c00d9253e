package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.value.CreditTerms;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;

/** Holds a payment to its terms of credit. Only a provider that can be told them may take it. */
public final class CreditExtension implements PaymentExtension {
    public static final Extras.Key<CreditTerms> KEY = new Extras.Key<>("credit", CreditTerms.class);

    private static final Bulk<Payment> MARK_FEE = PaymentTable.marking("merchant_bears_instalments");

    private final Consumer<MerchantId> requireMarketing;

    /** {@code requireMarketing} refuses while promotions are paused. Forbidding credit is no promotion. */
    public CreditExtension(Consumer<MerchantId> requireMarketing) {
        this.requireMarketing = requireMarketing;
    }

    @Override
    public Sale admit(PayRequest request, Sale sale, Instant now) {
        if (sale.extras().get(KEY).filter(terms -> !terms.forbidden()).isPresent()) {
            requireMarketing.accept(request.id().merchant());
        }
        return sale;
    }

    @Override
    public boolean allows(Sale sale, Provider provider) {
        return provider.takesCreditTerms() || sale.extras().get(KEY).isEmpty();
    }

    @Override
    public void requireSame(Sale recorded, Sale requested) {
        Refusal.unlessSame(KEY.name(), terms(recorded), terms(requested));
    }

    @Override
    public void follow(Change change, Payment before, Payment after, Instant now) {
        CreditTerms credit = after.sale().extras().get(KEY).orElse(null);
        if (credit == null) {
            return;
        }
        if (after.attempts().stream()
                .anyMatch(attempt -> !allows(after.sale(), attempt.route().provider()))) {
            throw new Refusal(
                    Refusal.Kind.UNPROCESSABLE,
                    "credit_needs_alipay",
                    "A payment with terms of credit can be paid only by Alipay.",
                    Map.of("field", KEY.name()));
        }
        if (before.version() == 0 && credit.feeBorneBy() == CreditTerms.Party.MERCHANT) {
            change.add(MARK_FEE, after);
        }
    }

    private static String terms(Sale sale) {
        return sale.extras().get(KEY).map(Json::write).orElse("left out");
    }
}
