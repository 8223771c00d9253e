package dev.payonce.gateway.acquiring.fx;

import static dev.payonce.gateway.core.api.Scope.PAY;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Page;
import java.util.Currency;

/** Prices in foreign currencies: the operator's exchange rates, and the quotes that lock them. */
@Tag("Cross-border")
public record QuoteApi(Quotes quotes) {
    /**
     * A foreign price to be quoted in yuan.
     *
     * @param quoteNo Your own number for the quote. It is the idempotency key.
     * @param amount The price to quote, in minor units.
     * @param currency The currency of the price to quote. It must not be CNY.
     */
    record QuoteRequest(
            @BusinessNumber String quoteNo,
            @Amount long amount,
            @DescribedAs(Currency.class) String currency) {}

    /** Lock a rate and margin for a price. */
    @Http("POST /v1/quotes")
    @Allow(PAY)
    @Refuses({CONFLICT, UNPROCESSABLE})
    Created<Quote.View> createQuote(MerchantId merchant, QuoteRequest request) {
        var price = new Money(request.amount(), ExchangeRate.foreign(request.currency()));
        return quotes.create(merchant, request.quoteNo(), price).map(Quote::view);
    }

    /** Read a quote. */
    @Http("GET /v1/quotes/{quote_no}")
    @Allow({PAY, READ})
    Quote.View getQuote(MerchantId merchant, String quoteNo) {
        return quotes.get(merchant, quoteNo).view();
    }

    /** List quotes, newest first. */
    @Http("GET /v1/quotes")
    @Allow(READ)
    Page<Quote.View> listQuotes(MerchantId merchant, Paging paging) {
        return quotes.list(merchant, paging.cursor(Quotes.ID_PREFIX), paging.limit())
                .map(Quote::view);
    }
}
