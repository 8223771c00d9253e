package dev.payonce.gateway.api;

import static dev.payonce.gateway.api.ApprovalRule.NO_APPROVAL;
import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.core.api.Scope.PAY;
import static dev.payonce.gateway.core.api.Scope.READ;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.acquiring.fx.EcbFile;
import dev.payonce.gateway.acquiring.fx.ExchangeRate;
import dev.payonce.gateway.acquiring.fx.Quote;
import dev.payonce.gateway.acquiring.fx.Quotes;
import dev.payonce.gateway.acquiring.fx.RateLock;
import dev.payonce.gateway.acquiring.fx.Rates;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.webserver.http.HttpRouting;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Currency;
import java.util.List;
import java.util.Set;

/** {@code /v1/quotes}, and the rates that they are made on. */
public record FxRoutes(Rates rates, Quotes quotes, InstantSource clock) {
    private static final Duration DEFAULT_LIFE = Duration.ofDays(1);
    private static final Duration LONGEST_LIFE = Duration.ofDays(7);

    private record Offer(
            Currency currency,
            int exponent,
            String rate,
            int marginBp,
            String payerRate,
            String source,
            Instant asOf,
            Instant staleAt,
            boolean stale) {}

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.post("/v1/quotes", guard.allow(this::quote, PAY))
                .get("/v1/quotes/{quote_no}", guard.allow(this::get, PAY, READ))
                .get("/v1/quotes", guard.allow(this::list, READ))
                .get("/v1/rates", guard.allow(this::offers, PAY, READ))
                .get("/v1/admin/rates", guard.allow(this::listRates, ADMIN))
                .put("/v1/admin/rates/{currency}", guard.allow(this::setRate, NO_APPROVAL, ADMIN))
                .post("/v1/admin/rates/ecb", guard.allowUpload(FxRoutes::fileName, this::upload, ADMIN));
    }

    private void quote(Call call) {
        Body body = call.body(Set.of("quote_no", "amount", "currency"));
        var price = new Money(body.amount("amount"), foreign(body.text("currency", 16)));
        call.answerCreate(
                quotes.create(call.merchant(), body.number("quote_no"), price).map(Quote::view));
    }

    private void get(Call call) {
        call.query();
        call.answer(quotes.get(call.merchant(), call.path("quote_no")).view());
    }

    private void list(Call call) {
        Query query = call.query("cursor", "limit");
        call.answer(quotes.list(call.merchant(), query.cursor(Quotes.ID_PREFIX), query.limit())
                .map(Quote::view));
    }

    private void offers(Call call) {
        call.query();
        Instant now = clock.instant();
        call.answer(new Page<>(rates.all(), null).map(rate -> {
            RateLock terms = rates.offer(call.merchant(), rate, now);
            return new Offer(
                    rate.currency(),
                    rate.currency().getDefaultFractionDigits(),
                    rate.rate().toPlainString(),
                    terms.marginBp(),
                    terms.payerRate().toPlainString(),
                    rate.source(),
                    rate.asOf(),
                    rate.staleAt(),
                    rate.isStale(now));
        }));
    }

    private void listRates(Call call) {
        call.query();
        call.answer(new Page<>(rates.all(), null));
    }

    private void setRate(Call call) {
        Body body = call.ruleBody("rate", "source", "as_of", "valid_seconds", "confirm");
        Instant now = clock.instant();
        Instant asOf = requireNonNullElse(body.timeOrNull("as_of"), now);
        var rate = new ExchangeRate(
                foreign(call.path("currency")),
                ExchangeRate.decimal(body.text("rate", 32))
                        .orElseThrow(() ->
                                Refusal.invalid("rate", "must be the yuan for one whole unit, such as \"0.0483\"")),
                requireNonNullElse(body.textOrNull("source", 64), "operator"),
                asOf,
                asOf.plus(body.seconds("valid_seconds", DEFAULT_LIFE, LONGEST_LIFE)));
        call.answer(rates.set(call.author(), List.of(rate), body.flag("confirm"), now)
                .getFirst());
    }

    private static String fileName(Call call) {
        call.query("confirm").flag("confirm");
        return "rates";
    }

    private void upload(Call call, Path file) throws IOException {
        boolean confirmed = call.query("confirm").flag("confirm");
        call.answer(new Page<>(rates.set(call.author(), EcbFile.read(file), confirmed, clock.instant()), null));
    }

    private static Currency foreign(String code) {
        return Money.foreignCurrency(code)
                .orElseThrow(() -> Refusal.invalid("currency", "must be an ISO 4217 code in capitals, other than CNY"));
    }
}
