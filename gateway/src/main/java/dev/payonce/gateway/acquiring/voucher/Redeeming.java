package dev.payonce.gateway.acquiring.voucher;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.acquiring.voucher.VoucherTable.Standing;
import dev.payonce.gateway.core.degradation.AdmissionControl;
import dev.payonce.gateway.core.webhook.Webhooks;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.OptimisticRetry;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Redeems vouchers alone, and decides every new use of one. */
public record Redeeming(
        VoucherTable vouchers,
        RedemptionTable redemptions,
        Guesses guesses,
        Commits commits,
        Webhooks webhooks,
        AdmissionControl admissionControl,
        InstantSource clock) {
    private static final String ABSENT = "left out";

    /** Takes one of the voucher's uses, once for the number. A repeat is answered whatever has become of the voucher. */
    public Created<Redemption> redeem(MerchantId merchant, String redemptionNo, Code code, Purchase purchase) {
        String id = vouchers.id(code);
        Supplier<Optional<Created<Redemption>>> repeat =
                () -> redemptions.find(merchant, redemptionNo).map(known -> replay(known, id, purchase));
        return OptimisticRetry.untilWon(() -> repeat.get().or(() -> {
            try {
                return record(merchant, redemptionNo, id, purchase);
            } catch (Refusal refusal) {
                // It may be a twin of this request that has just taken the last use.
                return Optional.of(repeat.get().orElseThrow(() -> refusal));
            }
        }));
    }

    /** What the voucher would take off the purchase now. Nothing is reserved. */
    public Applied check(MerchantId merchant, Code code, Purchase purchase) {
        return allowed(merchant, vouchers.id(code), purchase, null, clock.instant());
    }

    private Optional<Created<Redemption>> record(
            MerchantId merchant, String redemptionNo, String id, Purchase purchase) {
        Instant now = clock.instant();
        Applied use = allowed(merchant, id, purchase, null, now);
        var redemption = new Redemption(
                redemptionNo,
                null,
                Redemption.Status.REDEEMED,
                id,
                use.hint(),
                use.amount(),
                use.currency(),
                purchase.spend(),
                purchase.payerRef(),
                now,
                now);
        Change change = RedemptionTable.insert(merchant, redemption);
        webhooks.emit(change, redemption.event(merchant));
        return commits.commit(change, new Created<>(redemption, false));
    }

    /**
     * What the voucher would take off the purchase. Every new use passes through here, and no repeat or outcome does.
     *
     * @throws Refusal if it may not be used
     */
    Applied allowed(MerchantId merchant, String id, Purchase purchase, @Nullable String terminal, Instant now) {
        admissionControl.requireMarketing(merchant);
        String payerRef = purchase.payerRef();
        Standing found = guesses.limit(merchant, payerRef, terminal, () -> vouchers.find(merchant, id, payerRef));
        Money worth = found.voucher().worth(purchase, found.usedByPayer(), now);
        return new Applied(id, found.voucher().hint(), worth.minor(), worth.currency());
    }

    private static Created<Redemption> replay(Redemption known, String voucherId, Purchase purchase) {
        requireSameVoucher("code", known.voucherId(), voucherId);
        Refusal.unlessSame(
                "spend", Objects.toString(known.spend(), ABSENT), Objects.toString(purchase.spend(), ABSENT));
        Refusal.unlessSame("currency", known.currency(), requireNonNullElse(purchase.currency(), known.currency()));
        Refusal.unlessSame(
                "payer_ref", Objects.toString(known.payerRef(), ABSENT), Objects.toString(purchase.payerRef(), ABSENT));
        return new Created<>(known, true);
    }

    /** The refusal names the first voucher by its id, never by its code. */
    static void requireSameVoucher(String field, @Nullable String recordedId, @Nullable String requestedId) {
        Refusal.unlessSame(field, requireNonNullElse(recordedId, ABSENT), requireNonNullElse(requestedId, ABSENT));
    }
}
