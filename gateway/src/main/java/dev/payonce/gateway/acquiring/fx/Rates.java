package dev.payonce.gateway.acquiring.fx;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Rule;
import dev.payonce.gateway.core.change.Switch;
import dev.payonce.gateway.core.change.Switches;
import dev.payonce.gateway.infra.database.Broadcasts;
import dev.payonce.gateway.infra.database.Cache;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Currency;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The installation's rates, kept in memory, and the terms that a merchant gets on them. */
public final class Rates {
    /** The currency's rate is too old to quote on. */
    private static final ProblemCode STALE_RATE = ProblemCode.conflict("stale_rate");

    /** The change is so large that it is taken only with `confirm`. */
    private static final ProblemCode NEEDS_CONFIRMING = ProblemCode.conflict("needs_confirming");

    /** In hundredths of a percent: {@code bp} for every currency that has no margin of its own. */
    public record Margins(int bp, Map<String, Integer> byCurrency) {
        private static final int MOST_BP = 2000;

        public Margins {
            if (byCurrency == null
                    || byCurrency.keySet().stream().map(Money::foreignCurrency).anyMatch(Optional::isEmpty)) {
                throw Refusal.invalid("value", "must have by_currency, with ISO 4217 codes other than CNY");
            }
            if (Stream.concat(Stream.of(bp), byCurrency.values().stream())
                    .anyMatch(each -> each == null || each < 0 || each > MOST_BP)) {
                throw Refusal.invalid("value", "must have margins from 0 to " + MOST_BP + " hundredths of a percent");
            }
        }
    }

    public static final Switch<Margins> MARGINS = Switch.of(
                    "fx_margin",
                    Margins.class,
                    new Margins(0, Map.of()),
                    "What the payer pays on top of the exchange rate, in hundredths of a percent.")
            .forEachMerchant();
    static final Switch<Long> QUOTE_SECONDS = Switch.whole(
                    "quote_seconds", 1800, 1, 86_400, "For how long a quote locks its rate and margin.")
            .forEachMerchant();

    private static final Rule RULE = Rule.of(null, "exchange_rates");
    private static final String ALL = "all";
    /** A larger move is far more often a slip, such as a rate for 100 yen or the wrong way round, than news. */
    private static final BigDecimal LARGEST_MOVE = new BigDecimal("0.2");

    private final Cache<Map<Currency, ExchangeRate>> cache;
    private final Changes changes;
    private final Switches switches;

    Rates(Database database, Broadcasts broadcasts, Changes changes, Switches switches) {
        this.changes = changes;
        this.switches = switches;
        cache = new Cache<>(database, broadcasts, "rates", _ -> database.with(Rates::read));
        switches.define(MARGINS);
        switches.define(QUOTE_SECONDS);
    }

    /** By currency code, stale ones included. */
    public List<ExchangeRate> all() {
        return List.copyOf(inForce().values());
    }

    /** The terms that a quote made now has. */
    RateLock offer(MerchantId merchant, Currency currency, Instant now) {
        ExchangeRate rate = inForce().get(currency);
        if (rate == null) {
            throw ProblemCode.UNSUPPORTED_CURRENCY.refuse(
                    "currency", "There is no exchange rate for " + currency + ".");
        }
        requireFresh(rate, now);
        return offer(merchant, rate, now);
    }

    public RateLock offer(MerchantId merchant, ExchangeRate rate, Instant now) {
        Margins margins = switches.get(MARGINS, merchant);
        return new RateLock(
                rate.rate(),
                margins.byCurrency().getOrDefault(rate.currency().getCurrencyCode(), margins.bp()),
                now.plusSeconds(switches.get(QUOTE_SECONDS, merchant)));
    }

    /**
     * Puts the rates in force, all or none, but never in place of a later one. Returns what is then in force for their
     * currencies.
     *
     * @param confirmed whether the author stands by a rate that has moved by more than a fifth
     */
    public List<ExchangeRate> set(Author author, List<ExchangeRate> rates, boolean confirmed, Instant now) {
        for (ExchangeRate rate : rates) {
            if (rate.asOf().isAfter(now)) {
                throw Refusal.invalid(
                        "as_of", "of the rate for " + rate.currency() + " is in the future: " + rate.asOf());
            }
            requireFresh(rate, now);
        }
        return cache.update(
                ALL,
                handle -> changes.apply(handle, author, RULE, edit -> {
                    Map<Currency, ExchangeRate> before = read(handle);
                    var from = new ArrayList<ExchangeRate>();
                    var to = new ArrayList<ExchangeRate>();
                    for (ExchangeRate rate : rates) {
                        ExchangeRate old = before.get(rate.currency());
                        if (old != null) {
                            from.add(old);
                        }
                        to.add(
                                old != null && old.asOf().isAfter(rate.asOf())
                                        ? old
                                        : write(handle, old, rate, confirmed));
                    }
                    edit.record(from, to);
                    return to;
                }));
    }

    private static void requireFresh(ExchangeRate rate, Instant now) {
        if (rate.isStale(now)) {
            throw STALE_RATE.refuse("The rate for " + rate.currency() + " as of " + rate.asOf()
                    + " has been stale since " + rate.staleAt() + ". The operator must enter a newer one.");
        }
    }

    private static ExchangeRate write(Handle handle, @Nullable ExchangeRate old, ExchangeRate rate, boolean confirmed) {
        if (old != null
                && !confirmed
                && rate.rate().subtract(old.rate()).abs().compareTo(old.rate().multiply(LARGEST_MOVE)) > 0) {
            throw NEEDS_CONFIRMING.refuse("One " + rate.currency() + " would go from " + old.rate() + " to "
                    + rate.rate() + " yuan. If that is right, send it again with confirm set to true.");
        }
        handle.execute("""
                INSERT INTO exchange_rate VALUES (?, ?, ?, ?, ?) ON CONFLICT (currency) DO UPDATE
                SET rate = excluded.rate, source = excluded.source, as_of = excluded.as_of, stale_at = excluded.stale_at""", rate.currency().getCurrencyCode(), rate.rate(), rate.source(), rate.asOf(), rate.staleAt());
        return rate;
    }

    private Map<Currency, ExchangeRate> inForce() {
        return requireNonNull(cache.get(ALL));
    }

    private static Map<Currency, ExchangeRate> read(Handle handle) {
        var rates = new LinkedHashMap<Currency, ExchangeRate>();
        handle.select("SELECT * FROM exchange_rate ORDER BY currency")
                .map(Row.mapper(Row.into(ExchangeRate.class)))
                .forEach(rate -> rates.put(rate.currency(), rate));
        return rates;
    }
}
