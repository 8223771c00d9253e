package dev.payonce.gateway.clearing.reconciliation;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.PaymentBook;
import dev.payonce.gateway.core.instruction.Evidence;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.Lifecycle;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.providers.bill.BillRow;
import dev.payonce.gateway.providers.channel.PeerBanks;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleConsumer;
import java.util.stream.Gatherers;
import org.jdbi.v3.core.statement.Query;

/** Offers a bill's rows as evidence, to the same rules as answers, queries and callbacks. */
public record BillEvidence(PaymentBook book, Lifecycle<Payment> lifecycle, PeerBanks peerBanks, InstantSource clock) {
    private static final int AT_ONCE = 16;

    private record News(InstructionNo no, String reference, ProviderReport report, long among) {}

    /** Each row is committed by itself. If the import then dies, what the rows proved stays true. */
    void apply(Query rows, ProviderAccount account, LocalDate date, DoubleConsumer progress) {
        var applied = new AtomicLong();
        rows.map(Row.mapper(row -> read(row, account, date)))
                .useStream(news -> news.gather(Gatherers.mapConcurrent(AT_ONCE, each -> receive(account, each)))
                        .forEach(done -> progress.accept((double) applied.incrementAndGet() / done.among())));
    }

    private static News read(Row row, ProviderAccount account, LocalDate date) throws SQLException {
        String no = row.text("no");
        Instant movedAt = row.time("moved_at");
        BillRow.Kind kind = row.constant("kind", BillRow.Kind.class);
        Outcome outcome;
        if (kind == BillRow.Kind.REVERSAL) {
            outcome = new Outcome.Declined("REVERSED");
        } else if (row.flag("pending")) {
            outcome = new Outcome.Hinted(null);
        } else {
            outcome = new Outcome.Succeeded(requireNonNullElse(row.textOrNull("provider_ref"), ""), movedAt);
        }
        Money amount = new Money(Math.abs(row.number("amount")), account.currency());
        String raw = "Line %d of the bill of %s for %s: a %s of %s at %s."
                .formatted(row.number("line"), date, account, Names.of(kind), amount, movedAt);
        return new News(
                new InstructionNo(no),
                row.text("reference"),
                new ProviderReport(outcome, new ReportedTerms(no, account.payee(), amount, null), raw),
                row.number("among"));
    }

    private News receive(ProviderAccount account, News news) {
        Instant now = clock.instant();
        var evidence = new Evidence(Evidence.Source.BILL, news.report(), now, now);
        if (account.provider().isPeerBank()) {
            peerBanks.receive(news.reference(), news.no(), evidence);
        } else {
            lifecycle.receive(book.load(news.no().merchant(), news.reference()), news.no(), evidence);
        }
        return news;
    }
}
