package dev.payonce.gateway.storedvalue.offline;

import dev.payonce.gateway.acquiring.payment.Payments;
import dev.payonce.gateway.acquiring.payment.Sale;
import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.alert.Alerts;
import dev.payonce.gateway.core.degradation.AdmissionControl;
import dev.payonce.gateway.core.degradation.Level;
import dev.payonce.gateway.core.degradation.RestoreHold;
import dev.payonce.gateway.core.instruction.InHouseAnswer;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.core.webhook.EventType;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.OptimisticRetry;
import dev.payonce.gateway.infra.limit.ConcurrencyLimit;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.BalanceChange;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns IOUs into payments. Each is decided once and commits by itself, so a batch may come twice, in part, in another
 * order or to two nodes at once.
 */
public final class IouClearing {
    /** An IOU will not be paid. One that is cleared is announced by `payment.paid`. */
    static final EventType<Iou> REJECTED = new EventType<>("iou.rejected");

    static final int MAX_BATCH = 100;

    /** Counted from the certificate's expiry. */
    private static final Duration LATEST_UPLOAD = Duration.ofDays(30);

    /** Enough to fill every commit, and few enough that a payer at a till does not wait behind them. */
    private final ConcurrencyLimit turns = new ConcurrencyLimit("batches of IOUs", 12, Duration.ofSeconds(2));

    private final IouTable ious;
    private final DeviceTable devices;
    private final Debts debts;
    private final Payments payments;
    private final AdmissionControl admissionControl;
    private final Dependencies deps;

    public IouClearing(
            IouTable ious,
            DeviceTable devices,
            Debts debts,
            Payments payments,
            AdmissionControl admissionControl,
            Dependencies deps) {
        this.ious = ious;
        this.devices = devices;
        this.debts = debts;
        this.payments = payments;
        this.admissionControl = admissionControl;
        this.deps = deps;
    }

    /**
     * What came of each, in the same order. One device's go in turn, so its allowance covers the earliest. The rest are
     * verified side by side and share their commits.
     */
    public List<Created<Iou>> clear(List<Iou.Upload> batch) {
        if (deps.switches().get(RestoreHold.SWITCH, batch.getFirst().id().merchant())) {
            throw Refusal.shed("IOUs wait while the merchant is held after a restore.");
        }
        if (admissionControl.level().atLeast(Level.QUEUE)) {
            throw Refusal.shed("IOUs can wait, and new payments are queueing.");
        }
        if (batch.stream()
                .anyMatch(upload -> !admissionControl.takes(upload.id().merchant(), AccountId.PROVIDER))) {
            throw Refusal.shed("IOUs must wait until the balances have been checked after a restore.");
        }
        Collection<List<Integer>> byDevice = IntStream.range(0, batch.size())
                .boxed()
                .collect(Collectors.groupingBy(place -> claimedDevice(batch.get(place))))
                .values();
        return turns.take(() -> byDevice.stream()
                .gather(Gatherers.mapConcurrent(
                        MAX_BATCH,
                        places -> places.stream()
                                .map(place -> Map.entry(place, clear(batch.get(place))))
                                .toList()))
                .flatMap(List::stream)
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .toList());
    }

    private static String claimedDevice(Iou.Upload upload) {
        return new SignedCode(upload.code()).certificate().deviceNo();
    }

    private Created<Iou> clear(Iou.Upload upload) {
        String hash = upload.code().fingerprint(deps.vault());
        return OptimisticRetry.untilWon(() -> ious.find(upload.id())
                .map(known -> repeat(known, upload, hash))
                .or(() -> decide(upload, hash).map(iou -> new Created<>(iou, false))));
    }

    /** A second sale under one number cannot be stored, so the alert is its only record. */
    private Created<Iou> repeat(IouTable.Stored known, Iou.Upload upload, String hash) {
        if (known.isRepeatedBy(upload, hash)) {
            return new Created<>(known.iou(), true);
        }
        Iou iou = Iou.rejected(
                upload, null, Rejection.ORDER_NO_TAKEN, null, deps.clock().instant());
        var change = new Change();
        alert(change, known.merchant(), iou, Rejection.ORDER_NO_TAKEN);
        deps.commits().commit(change);
        return new Created<>(iou, false);
    }

    /** Empty if it lost a race. */
    private Optional<Iou> decide(Iou.Upload upload, String hash) {
        var code = new SignedCode(upload.code());
        Device device = devices.find(upload.id().merchant(), claimedDevice(upload))
                .filter(code::isFrom)
                .orElse(null);
        if (device == null) {
            return reject(upload, hash, null, Rejection.PAY_CODE_UNKNOWN, null);
        }
        Instant now = deps.clock().instant();
        Rejection why = now.isAfter(device.certificate().expiresAt().plus(LATEST_UPLOAD))
                ? Rejection.TOO_LATE
                : device.rejects(code, upload.sale().amount(), upload.acceptedAt())
                        .orElse(null);
        if (why != null) {
            return reject(upload, hash, device, why, null);
        }
        long debt = Math.max(upload.sale().amount().minor() - device.held(), 0);
        var stored = new IouTable.Stored(device.merchant(), Iou.cleared(upload, device, debt, now), hash);
        Sale sale = upload.sale().with(Iou.Mark.KEY, new Iou.Mark(device.no(), upload.acceptedAt()));
        return switch (payments.recordPast(
                upload.id(),
                sale,
                new InstructionRequest.Scan(hash),
                deps.channels()
                        .openInHouse(
                                device.merchant(),
                                AccountId.PROVIDER,
                                sale.amount().currency()),
                charge -> honour(stored, device, charge, sale.subject()))) {
            case Payments.Past.Recorded _ -> Optional.of(stored.iou());
            case Payments.Past.Stale _ -> Optional.empty();
            case Payments.Past.NumberTaken _ -> reject(upload, hash, device, Rejection.ORDER_NO_TAKEN, null);
            case Payments.Past.CodeUsed(String by) -> reject(upload, hash, device, Rejection.PAY_CODE_USED, by);
        };
    }

    /** The account is charged in full, whatever its standing. What the allowance does not cover is lent to it first. */
    private InHouseAnswer honour(IouTable.Stored stored, Device device, Instruction charge, String subject) {
        Iou iou = stored.iou();
        long covered = iou.amount() - iou.debt();
        Entry entry = Entry.of(Entry.Kind.PAYMENT, charge, charge.recordedAt());
        return SignedCodePayments.paid(device, charge, iou.debt(), change -> {
            change.add(IouTable.INSERT, stored);
            DeviceTable.spend(change, device, covered);
            BalanceChange.captureWithLoan(device.account(), entry, covered, charge.reference())
                    .noted(subject)
                    .addBesideEntry(change);
            if (iou.debt() > 0) {
                debts.record(change, device, iou.orderNo(), iou.debt(), charge.recordedAt());
                // After a release the fault is the till's, for being late.
                if (device.ends().releasedAt() == null) {
                    DeviceTable.block(change, device, charge.recordedAt());
                }
            }
        });
    }

    /** Loses to a copy of the same upload, which is then found as a repeat. */
    private Optional<Iou> reject(
            Iou.Upload upload, String hash, @Nullable Device device, Rejection why, @Nullable String usedBy) {
        MerchantId merchant = upload.id().merchant();
        Instant now = deps.clock().instant();
        Iou iou = Iou.rejected(upload, device, why, usedBy, now);
        Change change = new Change().add(IouTable.INSERT, new IouTable.Stored(merchant, iou, hash));
        if (device != null && why == Rejection.PAY_CODE_USED) {
            DeviceTable.block(change, device, now);
        }
        alert(change, merchant, iou, why);
        deps.webhooks().emit(change, REJECTED.of(merchant, "iou#" + iou.orderNo(), now, iou));
        return deps.commits().commit(change, iou);
    }

    /** One alert for each cause, however many IOUs have it. */
    private static void alert(Change change, MerchantId merchant, Iou iou, Rejection why) {
        String detail =
                "A till handed over goods that will not be paid for. The first is IOU %s, for %s %s in minor units."
                        .formatted(iou.orderNo(), iou.amount(), iou.currency());
        Alerts.raise(change, new Alert(merchant, Alert.Kind.IOU_REJECTED, Names.of(why), detail, iou.uploadedAt()));
    }
}
