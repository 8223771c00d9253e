package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.schema.AddsTo;
import dev.payonce.gateway.infra.schema.Keywords;
import dev.payonce.gateway.infra.schema.MoreFields;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.CreditTerms;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Holds a payment to its terms of credit. Only a provider that can be told them may take it. */
public final class CreditExtension implements PaymentExtension {
    /** Only Alipay can pay a payment with terms of credit. */
    private static final ProblemCode CREDIT_NEEDS_ALIPAY = ProblemCode.unprocessable("credit_needs_alipay");

    /** What the payment asks of the payer's credit. Present only if it was sent. */
    @AddsTo(PaymentView.class)
    public static final Extras.Key<CreditTerms> KEY = new Extras.Key<>("credit", CreditTerms.class);

    private static final Bulk<Payment> MARK_FEE = PaymentTable.marking("merchant_bears_instalments");

    /**
     * A payment's terms of credit.
     *
     * @param credit Forbids paying on credit, or asks for instalments. Only Alipay can then pay. A repeat must send the same.
     */
    @AddsTo(PaymentRequest.class)
    @SchemaName("CreditFields")
    record Fields(@Nullable CreditRequest credit) {}

    /**
     * Whether and how the payer may use credit.
     *
     * @param forbidden True, alone, to forbid Huabei and credit cards.
     * @param instalments How many Huabei instalments the payer is to repay in.
     * @param feeBorneBy Who pays the fee for the instalments. Required with them.
     */
    record CreditRequest(
            boolean forbidden,
            @Keywords("{'enum':[3,6,12]}") @Nullable Integer instalments,
            CreditTerms.@Nullable Party feeBorneBy) {
        CreditTerms terms() {
            if (forbidden) {
                if (instalments != null || feeBorneBy != null) {
                    throw Refusal.invalid("credit.forbidden", "cannot go with instalments, which are credit");
                }
                return CreditTerms.FORBIDDEN;
            }
            if (instalments == null || !CreditTerms.COUNTS.contains(instalments)) {
                throw Refusal.invalid("credit.instalments", "must be one of " + CreditTerms.COUNTS);
            }
            if (feeBorneBy == null) {
                throw Refusal.invalid("credit.fee_borne_by", "is required");
            }
            return new CreditTerms(false, instalments, feeBorneBy);
        }
    }

    private final Consumer<MerchantId> requireMarketing;

    /** {@code requireMarketing} refuses while promotions are paused. Forbidding credit is no promotion. */
    public CreditExtension(Consumer<MerchantId> requireMarketing) {
        this.requireMarketing = requireMarketing;
    }

    @Override
    public Sale read(MoreFields more, Predicate<Scope> callerHas, Sale sale) {
        return more.takeIfSent(Fields.class)
                .map(Fields::credit)
                .map(sent -> sale.with(KEY, sent.terms()))
                .orElse(sale);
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
            throw CREDIT_NEEDS_ALIPAY.refuse(KEY.name(), "A payment with terms of credit can be paid only by Alipay.");
        }
        if (before.version() == 0 && credit.feeBorneBy() == CreditTerms.Party.MERCHANT) {
            change.add(MARK_FEE, after);
        }
    }

    private static String terms(Sale sale) {
        return sale.extras().get(KEY).map(Json::write).orElse("left out");
    }
}
