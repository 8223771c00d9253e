package dev.payonce.gateway.acquiring.fx;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.OptimisticRetry;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.Tokens;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes and keeps quotes. A quote never changes, and its number never gets other terms, even once it has expired. */
public record Quotes(Database database, Commits commits, Rates rates, InstantSource clock) {
    public static final String ID_PREFIX = "quo_";

    private static final Bulk<Quote> INSERT = Bulk.of(Quote.class)
            .bigint("merchant_id", Quote::merchant)
            .text("quote_no", Quote::quoteNo)
            .text("id", Quote::id)
            .bigint("amount", quote -> quote.price().minor())
            .text("currency", quote -> quote.price().currency())
            .with("rate", "numeric", quote -> quote.terms().rate())
            .with("margin_bp", "int", quote -> quote.terms().marginBp())
            .time("created_at", Quote::createdAt)
            .time("expires_at", quote -> quote.terms().expiresAt())
            .insertInto("quote", "ON CONFLICT (merchant_id, quote_no) DO NOTHING RETURNING merchant_id, quote_no");

    public Created<Quote> create(MerchantId merchant, String quoteNo, Money price) {
        return OptimisticRetry.untilWon(() -> find(merchant, quoteNo)
                .map(known -> {
                    Refusal.unlessSame("amount", known.price().minor(), price.minor());
                    Refusal.unlessSame("currency", known.price().currency(), price.currency());
                    return new Created<>(known, true);
                })
                .or(() -> record(merchant, quoteNo, price)));
    }

    private Optional<Created<Quote>> record(MerchantId merchant, String quoteNo, Money price) {
        Instant now = clock.instant();
        RateLock terms = rates.offer(merchant, price.currency(), now);
        // Refuses a price that could not be paid.
        var _ = terms.due(price);
        var quote = new Quote(merchant, quoteNo, ID_PREFIX + Tokens.ordered(now), price, terms, now);
        return commits.commit(Change.guardedBy(INSERT, quote), new Created<>(quote, false));
    }

    public Quote get(MerchantId merchant, String quoteNo) {
        return find(merchant, quoteNo).orElseThrow(() -> Refusal.notFound("quote with that quote_no"));
    }

    /** Newest first. */
    public Page<Quote> list(MerchantId merchant, @Nullable String cursor, int limit) {
        String before = requireNonNullElse(cursor, "~");
        return select("id < ? ORDER BY id DESC", merchant, before).page(limit, Quotes::read, Quote::id);
    }

    Optional<Quote> find(MerchantId merchant, String quoteNo) {
        return select("quote_no = ?", merchant, quoteNo).find(Quotes::read);
    }

    private Select select(String rest, Object... arguments) {
        return database.select("SELECT * FROM quote WHERE merchant_id = ? AND " + rest, arguments);
    }

    private static Quote read(Row row) throws SQLException {
        return new Quote(
                row.merchant(),
                row.text("quote_no"),
                row.text("id"),
                row.money("amount"),
                row.as(RateLock.class),
                row.time("created_at"));
    }
}
