package dev.payonce.gateway.acquiring.fx;

import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.core.api.Scope.PAY;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.core.api.Roles;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.core.api.Upload;
import dev.payonce.gateway.infra.schema.Decimal;
import dev.payonce.gateway.infra.schema.Default;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.Keywords;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Currency;
import java.util.List;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;

/** Prices in foreign currencies: the operator's exchange rates, and the quotes that lock them. */
@Tag("Cross-border")
public record RateApi(Rates rates, InstantSource clock) {
    /**
     * A rate as this merchant's payers would get it now.
     *
     * @param currency The currency that can be converted.
     * @param exponent How many decimals ISO 4217 gives the currency.
     * @param rate The yuan for one whole unit, before the margin.
     * @param marginBp This merchant's margin, in hundredths of a percent.
     * @param payerRate The yuan for one whole unit, with the margin.
     * @param source Where the operator got the rate.
     * @param asOf The time that the operator's rate is for.
     * @param staleAt When the rate becomes too old to quote on.
     * @param stale Whether it is already too old.
     */
    @SchemaName(value = "OfferedRate", page = "OfferedRates")
    record OfferedRate(
            Currency currency,
            int exponent,
            @Decimal String rate,
            int marginBp,
            @Decimal String payerRate,
            String source,
            Instant asOf,
            Instant staleAt,
            boolean stale) {}

    /**
     * A new rate for one currency.
     *
     * @param rate The yuan for one whole unit, as an exact decimal in text, such as "0.0483".
     * @param source Where you got the rate.
     * @param asOf The time that the new rate is for. By default, now.
     * @param validSeconds How many seconds it may be quoted on, counted from `as_of`.
     * @param confirm Takes a rate that moves by more than a fifth.
     */
    record ExchangeRateRequest(
            @Decimal String rate,
            @Default("operator") @TextLine(64) String source,
            @Nullable Instant asOf,

            @Default("86400") @DescribedAs(Long.class) @Keywords("{'maximum':604800}") @Range(min = 0, max = 604_800)
            long validSeconds,

            boolean confirm) {}

    /**
     * Whether large changes are meant.
     *
     * @param confirm Takes rates that move by more than a fifth.
     */
    @Query
    record Confirmation(boolean confirm) {}

    /** List the rates with this merchant's margins. Every currency that has a rate is there. */
    @Http("GET /v1/rates")
    @Allow({PAY, READ})
    Page<OfferedRate> listOfferedRates(MerchantId merchant) {
        Instant now = clock.instant();
        return listRates().map(rate -> {
            RateLock terms = rates.offer(merchant, rate, now);
            return new OfferedRate(
                    rate.currency(),
                    rate.currency().getDefaultFractionDigits(),
                    rate.rate().toPlainString(),
                    terms.marginBp(),
                    terms.payerRate().toPlainString(),
                    rate.source(),
                    rate.asOf(),
                    rate.staleAt(),
                    rate.isStale(now));
        });
    }

    /** List the rates in force. */
    @Http("GET /v1/admin/rates")
    @Allow(ADMIN)
    Page<ExchangeRate> listRates() {
        return Page.whole(rates.all());
    }

    /** Set one currency's rate. The answer is the rate in force, which is a later one if there is one. */
    @Http("PUT /v1/admin/rates/{currency}")
    @Allow(ADMIN)
    @Roles(Role.FINANCE)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    ExchangeRate setRate(String currency, ExchangeRateRequest request, Author author) {
        Instant now = clock.instant();
        Instant asOf = requireNonNullElse(request.asOf(), now);
        var rate = new ExchangeRate(
                ExchangeRate.foreign(currency),
                ExchangeRate.decimal(request.rate())
                        .orElseThrow(() ->
                                Refusal.invalid("rate", "must be the yuan for one whole unit, such as \"0.0483\"")),
                request.source(),
                asOf,
                asOf.plusSeconds(request.validSeconds()));
        return rates.set(author, List.of(rate), request.confirm(), now).getFirst();
    }

    /**
     * Set rates from the ECB's reference file. It may be XML, CSV or zipped CSV, daily or historical, of at most 16 MB.
     * Its latest day counts. The answer has the rates in force for the file's currencies.
     */
    @Http("POST /v1/admin/rates/ecb")
    @Allow(ADMIN)
    @Roles(Role.FINANCE)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    Page<ExchangeRate> uploadEcbRates(Confirmation confirmation, Upload file, Author author) throws IOException {
        return Page.whole(rates.set(author, EcbFile.read(file.path()), confirmation.confirm(), clock.instant()));
    }
}
