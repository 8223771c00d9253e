package dev.payonce.gateway.acquiring.voucher;

import dev.payonce.gateway.acquiring.payment.Extras;
import dev.payonce.gateway.acquiring.payment.PayRequest;
import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.PaymentExtension;
import dev.payonce.gateway.acquiring.payment.PaymentRequest;
import dev.payonce.gateway.acquiring.payment.Sale;
import dev.payonce.gateway.acquiring.payment.Status;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.webhook.Webhooks;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.schema.AddsTo;
import dev.payonce.gateway.infra.schema.MoreFields;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.ProblemCode;
import java.time.Instant;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A voucher as part of a payment. Its redemption has no life of its own: its status is a function of the payment's, and
 * changes in the same commit.
 */
public record VoucherExtension(VoucherTable vouchers, Redeeming redeeming, Webhooks webhooks)
        implements PaymentExtension {
    /** The voucher leaves nothing to charge. Redeem it alone. */
    private static final ProblemCode VOUCHER_COVERS_ALL = ProblemCode.unprocessable("voucher_covers_all");

    /** The code in a request. It is never stored. */
    public static final Extras.Key<Code> CODE = new Extras.Key<>("voucher_code", Code.class);

    /**
     * A payment's voucher.
     *
     * @param voucherCode A voucher to take off `amount`. It is one of the payment's terms. Case and spaces do not count.
     */
    @AddsTo(PaymentRequest.class)
    @SchemaName("VoucherFields")
    record Fields(@Nullable Code voucherCode) {}

    @Override
    public Sale read(MoreFields more, Predicate<Scope> callerHas, Sale sale) {
        return more.takeIfSent(Fields.class)
                .map(Fields::voucherCode)
                .map(sent -> sale.with(CODE, sent))
                .orElse(sale);
    }

    @Override
    public Sale admit(PayRequest request, Sale sale, Instant now) {
        String id = requestedId(sale);
        if (id == null) {
            return sale;
        }
        Applied use = redeeming.allowed(
                request.id().merchant(), id, purchase(sale), sale.origin().terminal(), now);
        long left = sale.amount().minor() - use.amount();
        if (left == 0) {
            throw VOUCHER_COVERS_ALL.refuse(
                    CODE.name(),
                    "This voucher covers the whole amount, so there is nothing to charge. Redeem it alone, with POST"
                            + " /v1/redemptions.");
        }
        return sale.with(sale.extras().without(CODE).with(Applied.KEY, use)).charging(new Money(left, use.currency()));
    }

    @Override
    public void requireSame(Sale recorded, Sale requested) {
        String recordedId = recorded.extras().get(Applied.KEY).map(Applied::id).orElse(null);
        Redeeming.requireSameVoucher(CODE.name(), recordedId, requestedId(requested));
    }

    @Override
    public void follow(Change change, Payment before, Payment after, Instant now) {
        Applied use = after.sale().extras().get(Applied.KEY).orElse(null);
        boolean isNew = before.version() == 0;
        if (use == null || (!isNew && status(before) == status(after))) {
            return;
        }
        MerchantId merchant = after.id().merchant();
        if (before.status() == Status.FAILED) {
            // A new attempt: since the last one, the voucher may have expired or gone to someone else.
            redeeming.allowed(
                    merchant,
                    use.id(),
                    purchase(after.sale()),
                    after.sale().origin().terminal(),
                    now);
        }
        var redemption = new Redemption(
                null,
                after.id().orderNo().value(),
                status(after),
                use.id(),
                use.hint(),
                use.amount(),
                use.currency(),
                after.sale().amount().minor(),
                after.sale().origin().payerRef(),
                after.times().acceptedAt(),
                now);
        RedemptionTable.put(change, merchant, redemption, isNew ? 0 : status(before).uses);
        if (redemption.status() != Redemption.Status.RESERVED) {
            webhooks.emit(change, redemption.event(merchant));
        }
    }

    private static Redemption.Status status(Payment payment) {
        return switch (payment.status()) {
            case ACCEPTED -> Redemption.Status.RESERVED;
            case FAILED, CLOSED -> Redemption.Status.RELEASED;
            case PAID ->
                payment.refunded() == payment.sale().amount().minor()
                        ? Redemption.Status.RETURNED
                        : Redemption.Status.REDEEMED;
        };
    }

    private @Nullable String requestedId(Sale requested) {
        return requested.extras().get(CODE).map(vouchers::id).orElse(null);
    }

    private static Purchase purchase(Sale sale) {
        return new Purchase(
                sale.amount().minor(), sale.amount().currency(), sale.origin().payerRef());
    }
}
