package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.file.ScratchFile;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.channel.Channel;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fetches a day's bills and reconciles them. */
public record Reconciliation(ProviderAccounts accounts, BillTable bills, Importer importer, PeerBills peerBills) {
    /** An account whose day is not reconciled yet, and why. */
    public record Outstanding(Provider provider, String account, String reason) {}

    /** Reconciles the day for each of the merchant's accounts, and returns what is left. Safe to repeat. */
    public List<Outstanding> fetchAndReconcile(MerchantId merchant, LocalDate date) {
        return fetchAndReconcile(merchant, date, _ -> {});
    }

    public List<Outstanding> fetchAndReconcile(MerchantId merchant, LocalDate date, DoubleConsumer progress) {
        return accounts.of(merchant).stream()
                .flatMap(account -> fetchAndReconcile(account, date, progress).stream())
                .toList();
    }

    /** A day without a file may only have been late, so it is asked for once more with the next. */
    Optional<Outstanding> fetchAndReconcile(ProviderAccount account, LocalDate date, DoubleConsumer progress) {
        if (account.provider().isPeerBank()) {
            return fetchStatement(account, date);
        }
        LocalDate before = date.minusDays(1);
        if (Stream.of(BillKind.values())
                .flatMap(kind -> bills.ofDay(account, kind, before).stream())
                .anyMatch(bill -> bill.fileName() == null)) {
            fetchDay(account, before, progress);
        }
        return fetchDay(account, date, progress);
    }

    private Optional<Outstanding> fetchStatement(ProviderAccount account, LocalDate date) {
        try {
            peerBills.take(account.merchant(), account.payee(), date);
            return Optional.empty();
        } catch (Refusal e) {
            return Optional.of(new Outstanding(account.provider(), account.payee(), String.valueOf(e.getMessage())));
        }
    }

    /** The fund statement waits for the trade bill, which says whether there has to be one. */
    private Optional<Outstanding> fetchDay(ProviderAccount account, LocalDate date, DoubleConsumer progress) {
        for (BillKind kind : List.of(BillKind.TRADES, BillKind.FUNDS)) {
            boolean done = bills.ofDay(account, kind, date).map(Bill::fileName).isPresent();
            String obstacle = done ? null : fetch(account, kind, date, progress);
            if (obstacle != null) {
                String file = kind == BillKind.TRADES ? "The trade bill" : "The fund statement";
                return Optional.of(
                        new Outstanding(account.provider(), account.payee(), file + " of " + date + " " + obstacle));
            }
        }
        return Optional.empty();
    }

    /** Returns what is in the way, or null once nothing is. A host that fails gives way to the account's next. */
    private @Nullable String fetch(ProviderAccount account, BillKind kind, LocalDate date, DoubleConsumer progress) {
        String obstacle = "has no channel to be fetched through.";
        String name = "%s-%s-%s-%s.%s"
                .formatted(
                        account.provider().name(),
                        account.payee(),
                        date,
                        Names.of(kind),
                        account.provider().billFileType());
        for (Channel channel : accounts.channels(account)) {
            try (ScratchFile file = ScratchFile.create(name)) {
                return switch (channel.connector().fetchBill(date, kind, file.path())) {
                    case FETCHED -> {
                        importer.take(
                                new IncomingBill(
                                        account.merchant(),
                                        file.path(),
                                        name,
                                        Importer.PROVIDER,
                                        account.payee(),
                                        date),
                                progress);
                        yield null;
                    }
                    case NONE, NONE_OR_NOT_READY ->
                        importer.takeEmptyDay(account, kind, date) ? null : "is not there, though the day had trades.";
                    case NOT_READY -> "is not ready.";
                    case NOT_OFFERED -> null;
                };
            } catch (IOException e) {
                obstacle = "could not be fetched: " + e.getMessage();
            } catch (Refusal e) {
                return "was refused: " + e.getMessage();
            }
        }
        return obstacle;
    }
}
