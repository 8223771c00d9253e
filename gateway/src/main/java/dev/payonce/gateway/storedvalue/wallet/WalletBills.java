package dev.payonce.gateway.storedvalue.wallet;

import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.providers.connector.Fetch;
import dev.payonce.gateway.storedvalue.account.AccountId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.Currency;
import java.util.Iterator;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;
import org.jdbi.v3.core.Handle;

/** Writes the wallet's daily bill from the accounts' statements alone, so that reconciling it compares two records. */
public record WalletBills(Database database, InstantSource clock) {
    /** Longer than a line can have its time before it is committed. */
    private static final Duration LAST_COMMITS = Duration.ofMinutes(5);

    private static final String LINES = """
            SELECT l.* FROM account_line l JOIN account a USING (merchant_id, account_no)
            WHERE merchant_id = ? AND a.currency = ? AND l.kind IN ('payment', 'refund')
                AND l.posted_at >= ? AND l.posted_at < ?
            ORDER BY l.posted_at, l.subject""";

    /** Ends a day now, before its midnight, as the demo does. What follows belongs to the next. Safe to repeat. */
    public void endEarly(MerchantId merchant, LocalDate date) {
        database.with(handle -> handle.execute(
                "INSERT INTO wallet_cut (merchant_id, date, cut_at) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                merchant.value(),
                date,
                clock.instant().plusMillis(1)));
    }

    Fetch write(MerchantId merchant, Currency currency, LocalDate date, Path into) throws IOException {
        return database.<Fetch, IOException>longTransaction(handle -> {
            if (earlyCut(handle, merchant, date).isEmpty()
                    && clock.instant().isBefore(midnightAfter(date).plus(LAST_COMMITS))) {
                return Fetch.NOT_READY;
            }
            try (var lines = handle.select(
                            LINES,
                            merchant.value(),
                            currency.getCurrencyCode(),
                            end(handle, merchant, date.minusDays(1)),
                            end(handle, merchant, date))
                    .setFetchSize(1000)
                    .map(Row.mapper(WalletBills::read))
                    .iterator()) {
                return write(AccountId.pool(merchant, currency), date, lines, into);
            }
        });
    }

    private static Fetch write(String payee, LocalDate date, Iterator<WalletTrades.Trade> trades, Path into)
            throws IOException {
        if (!trades.hasNext()) {
            return Fetch.NONE;
        }
        try (var file = Files.newOutputStream(into)) {
            WalletTrades.write(payee, date, trades, new GZIPOutputStream(file));
        }
        return Fetch.FETCHED;
    }

    private static Instant end(Handle handle, MerchantId merchant, LocalDate date) {
        return earlyCut(handle, merchant, date)
                .filter(midnightAfter(date)::isAfter)
                .orElse(midnightAfter(date));
    }

    /** A day that was cut early ends every earlier one too. */
    private static Optional<Instant> earlyCut(Handle handle, MerchantId merchant, LocalDate date) {
        return handle.select(
                        "SELECT cut_at FROM wallet_cut WHERE merchant_id = ? AND date >= ? ORDER BY cut_at LIMIT 1",
                        merchant.value(),
                        date)
                .map(Row.mapper(row -> row.time("cut_at")))
                .findOne();
    }

    private static Instant midnightAfter(LocalDate date) {
        return Beijing.start(date.plusDays(1));
    }

    private static WalletTrades.Trade read(Row row) throws SQLException {
        return new WalletTrades.Trade(
                row.time("posted_at"),
                row.text("subject"),
                row.text("account_no"),
                row.text("reference"),
                row.number("amount"));
    }
}
