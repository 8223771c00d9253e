package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.clearing.reconciliation.Staging.Staged;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.bill.BillRow;
import dev.payonce.gateway.providers.bill.BillSummary;
import dev.payonce.gateway.providers.bill.Bills;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.DoubleConsumer;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Reconciles one file in one transaction: the original, confirmations, discrepancies and entries are committed together
 * or not at all. A file with the same rows as its day's bill is a repeat, and changes nothing.
 */
public record Importer(
        Database database,
        ProviderAccounts accounts,
        BillEvidence evidence,
        DiscrepancyFollowUps reviews,
        InstantSource clock) {
    /** For a file as it comes, which may be compressed. */
    public static final long MAX_FILE_BYTES = 1L << 30;

    static final String PROVIDER = "provider";

    // The share of the work that is usually done by the end of each step.
    private static final double READ = 0.4;
    private static final double PAIRED = 0.8;
    private static final double MATCHED = 0.9;

    private record Origin(String source, @Nullable String fileName, long fileBytes) {}

    /**
     * Tells {@code progress} the share that is done, from 0 to 1.
     *
     * @throws Refusal if the file is damaged, is of another account or day, or differs from the day's reconciled one
     */
    public Created<Bill> take(IncomingBill incoming, DoubleConsumer progress) throws IOException {
        return take(incoming, progress, (_, _) -> {});
    }

    /** As {@link #take(IncomingBill, DoubleConsumer)}, but refuses a bill of money that is not the merchant's alone. */
    public Created<Bill> takeFromMerchant(IncomingBill incoming) throws IOException {
        return take(incoming, _ -> {}, AccountOwnership::requireMerchants);
    }

    /** For a file in a form of its own, that was fetched for this very account. */
    Created<Bill> takeFetched(IncomingBill incoming, ProviderAccount account, Staging.Reader reader)
            throws IOException {
        return take(incoming, reader, (_, _) -> account, _ -> {});
    }

    private Created<Bill> take(
            IncomingBill incoming, DoubleConsumer progress, BiConsumer<Handle, ProviderAccount> admit)
            throws IOException {
        Staging.Reader reader = rows -> Bills.read(incoming.file(), rows, share -> progress.accept(share * READ));
        BiFunction<Handle, BillSummary, ProviderAccount> identify = (handle, summary) -> {
            ProviderAccount account = accounts.identify(incoming, summary);
            admit.accept(handle, account);
            return account;
        };
        return take(incoming, reader, identify, progress);
    }

    private Created<Bill> take(
            IncomingBill incoming,
            Staging.Reader reader,
            BiFunction<Handle, BillSummary, ProviderAccount> identify,
            DoubleConsumer progress)
            throws IOException {
        var origin = new Origin(incoming.source(), incoming.fileName(), Files.size(incoming.file()));
        if (origin.fileBytes() > MAX_FILE_BYTES) {
            throw Refusal.invalid("file", "is longer than " + MAX_FILE_BYTES + " bytes. Compress it with gzip");
        }
        Predicate<BillRow> wanted = accounts.concerning(incoming.merchant());
        try (var original = new OriginalFile(incoming.file())) {
            return database.<Created<Bill>, IOException>longTransaction(handle -> {
                Staged file = Staging.load(handle, reader, wanted);
                ProviderAccount account = identify.apply(handle, file.summary());
                LocalDate date = ProviderAccounts.date(incoming, account, file);
                Suspense.lockForSets(handle, account.merchant());
                Optional<Bill> earlier = earlier(handle, account, date, file);
                if (earlier.isPresent()) {
                    return new Created<>(earlier.get(), true);
                }
                if (!incoming.source().equals(PROVIDER)) {
                    AccountOwnership.requireOutside(account);
                    ProviderAccounts.requireNotEarlier(account, date, file);
                }
                Bill bill = reconcile(handle, account, date, file, origin, progress);
                original.store(handle, account.merchant(), bill.id());
                return new Created<>(bill, false);
            });
        }
    }

    /** Reconciles a day for which the provider has no file. False, with nothing done, if there should be one. */
    boolean takeEmptyDay(ProviderAccount account, BillKind kind, LocalDate date) {
        return database.longTransaction(handle -> {
            Suspense.lockForSets(handle, account.merchant());
            if (BillTable.ofDay(handle, account, kind, date).isPresent()) {
                return true;
            }
            // A refund that an earlier bill showed in progress, and that has since ended, is not expected again.
            Suspense.heal(handle, account.merchant(), clock.instant());
            boolean expected = switch (kind) {
                case TRADES -> MissingFromBill.of(handle, account).expectsRows(date);
                case FUNDS ->
                    BillTable.ofDay(handle, account, BillKind.TRADES, date)
                            .filter(bill -> bill.confirmed() == 0)
                            .isEmpty();
            };
            if (!expected) {
                var nothing = new BillSummary(account.provider(), kind, account.payee(), date, 0, 0, 0, 0, 0, 0, 0, 0);
                var file = new Staged(nothing, 0, 0, Instant.MAX, Instant.EPOCH);
                reconcile(handle, account, date, file, new Origin(PROVIDER, null, 0), _ -> {});
            }
            return !expected;
        });
    }

    private static Optional<Bill> earlier(Handle handle, ProviderAccount account, LocalDate date, Staged file) {
        BillKind kind = file.summary().kind();
        Optional<Bill> same = BillTable.withRows(handle, account, kind, file.fingerprint());
        if (same.isPresent()) {
            if (!same.get().date().equals(date)) {
                throw ReconciliationProblems.BILL_OF_ANOTHER_DAY.refuse(
                        "This file is already reconciled, as bill %d of %s."
                                .formatted(same.get().id(), same.get().date()));
            }
            return same;
        }
        Optional<Bill> ofDay = BillTable.ofDay(handle, account, kind, date);
        if (ofDay.isPresent() && ofDay.get().rows() > 0) {
            throw ReconciliationProblems.BILL_DIFFERS.refuse(
                    "%s is already reconciled for %s, by bill %d, and this file's rows differ from it."
                            .formatted(date, account, ofDay.get().id()));
        }
        return ofDay.filter(_ -> file.summary().rows() == 0);
    }

    private Bill reconcile(
            Handle handle,
            ProviderAccount account,
            LocalDate date,
            Staged file,
            Origin origin,
            DoubleConsumer progress) {
        BillSummary summary = file.summary();
        Instant now = clock.instant();
        long id = BillTable.nextId(handle);
        var day = new BillDay(id, summary.kind(), date);
        var matching = new Matching(handle, account, day, now);
        long confirmed = 0;
        long differing = 0;
        if (summary.rows() > 0) {
            if (summary.kind() == BillKind.TRADES) {
                Integer feeRateBp = accounts.feeRateBp(account);
                confirmed = matching.confirmPlainRows(feeRateBp);
                progress.accept(PAIRED);
                evidence.apply(
                        matching.news(), account, date, share -> progress.accept(PAIRED + share * (MATCHED - PAIRED)));
                confirmed += matching.judgeOddRows(feeRateBp);
                matching.noteFunding();
            }
            progress.accept(MATCHED);
            long othersFees = new SharedRows(handle, account, day, now).leaveOthers();
            differing = matching.queue();
            matching.bookFees(file.fees() - othersFees);
        }
        var bill = new Bill(
                id,
                account.provider(),
                account.payee(),
                summary.kind(),
                date,
                origin.source(),
                origin.fileName(),
                origin.fileBytes(),
                summary.rows(),
                summary.payments(),
                summary.paymentsTotal(),
                summary.refunds(),
                summary.refundsTotal(),
                summary.fees(),
                account.currency().getCurrencyCode(),
                confirmed,
                differing,
                now);
        BillTable.insert(handle, account, bill, file.fingerprint());
        Suspense.heal(handle, account.merchant(), now);
        if (summary.kind() == BillKind.TRADES) {
            MissingFromBill.of(handle, account).queueOverdue(day, now);
        }
        reviews.follow(handle, account.merchant(), id);
        reviews.follow(handle, MerchantId.INSTALLATION, id);
        return bill;
    }
}
