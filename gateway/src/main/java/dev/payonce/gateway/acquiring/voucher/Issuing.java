package dev.payonce.gateway.acquiring.voucher;

import dev.payonce.gateway.acquiring.voucher.VoucherTable.Draft;
import dev.payonce.gateway.acquiring.voucher.VoucherTable.Standing;
import dev.payonce.gateway.core.degradation.AdmissionControl;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.OptimisticRetry;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Instant;
import java.time.InstantSource;
import java.util.regex.Pattern;

/** Issues, finds and disables single vouchers. */
public record Issuing(
        VoucherTable table, Guesses guesses, Commits commits, AdmissionControl admissionControl, InstantSource clock) {
    private static final Pattern ID = Pattern.compile(Voucher.ID_PREFIX + "[0-9a-f]{32}");

    /** The code is the voucher's number: the same code again is a repeat. */
    public Created<VoucherView> issue(MerchantId merchant, Code code, Offer offer) {
        Instant now = clock.instant();
        Draft draft = table.draft(merchant, code, offer, null, now);
        Created<Voucher> issued = OptimisticRetry.untilWon(() -> table.find(
                        merchant, draft.voucher().id(), null)
                .map(known -> {
                    CreateTerms.requireSame(Json.write(known.voucher().offer()), Json.write(offer));
                    return new Created<>(known.voucher(), true);
                })
                .or(() -> {
                    admissionControl.requireMarketing(merchant);
                    return commits.commit(
                            Change.guardedBy(VoucherTable.INSERT, draft), new Created<>(draft.voucher(), false));
                }));
        return issued.map(voucher -> VoucherView.of(voucher, code, now));
    }

    /** Asking for a code that does not exist counts as a guess. */
    public VoucherView get(MerchantId merchant, String codeOrId) {
        Code code = ID.matcher(codeOrId).matches() ? null : new Code(codeOrId);
        Standing found = code == null
                ? table.find(merchant, codeOrId, null).orElseThrow(() -> Refusal.notFound("voucher with that id"))
                : guesses.limit(merchant, null, null, () -> table.find(merchant, table.id(code), null));
        return VoucherView.of(found.voucher(), code, clock.instant());
    }

    /** Stops or allows new uses. What is already reserved is honoured. */
    public VoucherView setDisabled(MerchantId merchant, String codeOrId, boolean disabled) {
        String id = get(merchant, codeOrId).id();
        table.setDisabled(merchant, id, disabled);
        return get(merchant, id);
    }
}
