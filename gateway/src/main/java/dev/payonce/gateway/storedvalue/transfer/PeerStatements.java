package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.bill.BillRow;
import dev.payonce.gateway.providers.bill.BillSummary;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.LongSummaryStatistics;
import java.util.function.Consumer;

/** Fetches the peers' daily statements, and reads them as bills. */
record PeerStatements(Peers peers, PeerClient line, InstantSource clock) {

    private static final int MAX_PAGES = 4000;

    // As for a provider's bill. A merchant chooses its peers, so one may be slow or long on purpose.
    private static final long MAX_BYTES = 1L << 30;
    private static final Duration LONGEST = Duration.ofMinutes(10);

    /** Saves the peer's statement as it was signed: a line for each page, with its request and its signature. */
    void fetch(PeerId peer, LocalDate date, Path into) throws IOException {
        String currency = peers.get(peer).currency().getCurrencyCode();
        OwnStatements.requireOver(date, clock.instant());
        try (BufferedWriter file = Files.newBufferedWriter(into)) {
            String cursor = null;
            long endNanos = System.nanoTime() + LONGEST.toNanos();
            for (int pages = 0; pages < MAX_PAGES; pages++) {
                PeerClient.Exchange exchange = line.exchange(peer, new Message.OfStatement(date, cursor));
                StatementPage page = StatementPage.read(exchange.answer());
                if (!page.date().equals(date)
                        || page.rows().stream().anyMatch(row -> !row.currency().equals(currency))) {
                    throw new IOException("The statement is not of " + date + ", or not all in " + currency);
                }
                file.write(Json.write(exchange) + "\n");
                cursor = page.next();
                if (cursor == null) {
                    return;
                }
                if (Files.size(into) > MAX_BYTES || System.nanoTime() - endNanos > 0) {
                    throw new IOException("The statement did not end within 1 GiB and 10 minutes");
                }
            }
        } catch (IllegalArgumentException e) {
            throw new IOException("The statement breaks the protocol: " + e.getMessage(), e);
        }
        throw new IOException("The statement has more than " + MAX_PAGES + " pages");
    }

    /**
     * Reads a file that {@link #fetch} saved as the bill of an account that we keep at the peer. What the peer sent is a
     * payment into that account, what it received is a refund out of it, and each goes by our own number for it.
     */
    static BillSummary read(String peerNo, LocalDate date, Path saved, Consumer<BillRow> rows) throws IOException {
        var sent = new LongSummaryStatistics();
        var received = new LongSummaryStatistics();
        try (BufferedReader file = Files.newBufferedReader(saved)) {
            for (String page = file.readLine(); page != null; page = file.readLine()) {
                String answer =
                        Json.MAPPER.readValue(page, PeerClient.Exchange.class).answer();
                for (StatementPage.Line row : StatementPage.read(answer).rows()) {
                    boolean incoming = row.direction() == StatementPage.Direction.SENT;
                    (incoming ? sent : received).accept(row.amount());
                    rows.accept(new BillRow(
                            sent.getCount() + received.getCount(),
                            incoming ? BillRow.Kind.PAYMENT : BillRow.Kind.REFUND,
                            incoming,
                            row.readersNumber(),
                            "",
                            row.writersNumber(),
                            "",
                            row.amount(),
                            0,
                            row.bookedAt(),
                            false,
                            0,
                            null));
                }
            }
        }
        return new BillSummary(
                PeerId.PROVIDER,
                BillKind.TRADES,
                peerNo,
                date,
                sent.getCount() + received.getCount(),
                sent.getCount(),
                sent.getSum(),
                received.getCount(),
                received.getSum(),
                0,
                0,
                0);
    }
}
