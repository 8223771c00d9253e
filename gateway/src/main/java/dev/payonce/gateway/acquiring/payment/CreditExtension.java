package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.value.CreditTerms;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;

/** Holds a payment to its terms of credit. Only Alipay can be told them, so no other provider may take it. */
public final class CreditExtension implements PaymentExtension {
    public static final Extras.Key<CreditTerms> KEY = new Extras.Key<>("credit", CreditTerms.class);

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

    public static boolean allows(Sale sale, Provider provider) {
        return provider == Provider.named("alipay") || sale.extras().get(KEY).isEmpty();
    }

    @Override
    public void requireSame(Sale recorded, Sale requested) {
        Refusal.unlessSame(KEY.name(), terms(recorded), terms(requested));
    }

    @Override
    public void follow(Change change, Payment before, Payment after, Instant now) {
        if (after.sale().extras().get(KEY).isPresent()
                && after.attempts().stream()
                        .anyMatch(
                                attempt -> !allows(after.sale(), attempt.route().provider()))) {
            throw new Refusal(
                    Refusal.Kind.UNPROCESSABLE,
                    "credit_needs_alipay",
                    "A payment with terms of credit can be paid only by Alipay.",
                    Map.of("field", KEY.name()));
        }
    }

    private static String terms(Sale sale) {
        return sale.extras().get(KEY).map(Json::write).orElse("left out");
    }
}
