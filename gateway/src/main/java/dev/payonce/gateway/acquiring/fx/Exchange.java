package dev.payonce.gateway.acquiring.fx;

import dev.payonce.gateway.acquiring.payment.PayRequest;
import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.PaymentExtension;
import dev.payonce.gateway.acquiring.payment.PaymentLog;
import dev.payonce.gateway.acquiring.payment.PaymentRequest;
import dev.payonce.gateway.acquiring.payment.Sale;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Switches;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Broadcasts;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.schema.AddsTo;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.MoreFields;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Converts a price in a foreign currency, so that the payer is charged in yuan. */
public final class Exchange implements PaymentExtension {
    /** The quote is for another amount or currency. */
    private static final ProblemCode QUOTE_DIFFERS = ProblemCode.unprocessable("quote_differs");

    /** The quote has expired. */
    private static final ProblemCode QUOTE_EXPIRED = ProblemCode.conflict("quote_expired");

    /** This order is charged in a currency that this way to pay cannot give. */
    private static final ProblemCode OTHER_CURRENCY = ProblemCode.conflict("other_currency");

    private static final Bulk<Posting> WORTH = Bulk.of(Posting.class)
            .bigint("merchant_id", posting -> posting.cause().no().merchant())
            .text("instruction_no", posting -> posting.cause().no())
            .bigint("amount", posting -> posting.amount().minor())
            .text("currency", posting -> posting.amount().currency())
            .insertInto("conversion");

    /**
     * A payment's quote.
     *
     * @param quoteNo A quote for this `amount` and `currency`. Without one, a foreign price is quoted at once.
     */
    @AddsTo(PaymentRequest.class)
    @SchemaName("QuoteFields")
    record Fields(@BusinessNumber @Nullable String quoteNo) {}

    public final Rates rates;
    public final Quotes quotes;

    public Exchange(
            Database database,
            Broadcasts broadcasts,
            Commits commits,
            Changes changes,
            Switches switches,
            InstantSource clock) {
        rates = new Rates(database, broadcasts, changes, switches);
        quotes = new Quotes(database, commits, rates, clock);
    }

    @Override
    public Sale read(MoreFields more, Predicate<Scope> callerHas, Sale sale) {
        return more.takeIfSent(Fields.class)
                .map(Fields::quoteNo)
                .map(sent -> sale.with(Conversion.QUOTE_NO, sent))
                .orElse(sale);
    }

    @Override
    public Sale admit(PayRequest request, Sale sale, Instant now) {
        String quoteNo = sale.extras().get(Conversion.QUOTE_NO).orElse(null);
        Money price = sale.due();
        if (!request.crossesBorder()) {
            if (quoteNo != null) {
                throw Refusal.invalid("quote_no", "is only for a price that must be converted to CNY");
            }
            return sale;
        }
        MerchantId merchant = request.id().merchant();
        RateLock terms = quoteNo == null
                ? rates.offer(merchant, price.currency(), now)
                : locked(
                        quotes.find(merchant, quoteNo).orElseThrow(() -> Refusal.invalid("quote_no", "names no quote")),
                        sale.amount(),
                        now);
        return sale.charging(terms.due(price))
                .with(sale.extras()
                        .without(Conversion.QUOTE_NO)
                        .with(Conversion.KEY, Conversion.of(quoteNo, terms, price, now)));
    }

    private static RateLock locked(Quote quote, Money price, Instant now) {
        if (!quote.price().equals(price)) {
            throw QUOTE_DIFFERS.refuse("quote_no", "This quote is for " + quote.price() + ", in minor units.");
        }
        if (!now.isBefore(quote.terms().expiresAt())) {
            throw QUOTE_EXPIRED.refuse("This quote has expired. Get another, under a new quote_no.");
        }
        return quote.terms();
    }

    @Override
    public Instant expiry(Sale sale, Instant wanted) {
        return sale.extras()
                .get(Conversion.KEY)
                .map(Conversion::expiresAt)
                .filter(wanted::isAfter)
                .orElse(wanted);
    }

    @Override
    public void requireSame(Sale recorded, Sale requested) {
        requested
                .extras()
                .get(Conversion.QUOTE_NO)
                .ifPresent(quoteNo -> Refusal.unlessSame(
                        "quote_no",
                        recorded.extras()
                                .get(Conversion.KEY)
                                .map(Conversion::quoteNo)
                                .orElse("(none)"),
                        quoteNo));
    }

    @Override
    public void follow(Change change, Payment before, Payment after, Instant now) {
        if (after.sale().amount().currency().equals(Money.CNY)) {
            return;
        }
        if (after.attempts().size() > before.attempts().size()) {
            requireSameSide(after.sale(), after.attempts().getLast().route().provider());
        }
        after.sale()
                .extras()
                .get(Conversion.KEY)
                .ifPresent(conversion ->
                        Posting.of(conversion, before, after).forEach(posting -> post(change, posting, now)));
    }

    /** Providers take only yuan, and an account's money has been settled once already, when it was topped up. */
    private static void requireSameSide(Sale sale, Provider provider) {
        if (sale.isConverted() == provider.isInHouse()) {
            throw OTHER_CURRENCY.refuse("This order is charged in " + sale.due().currency()
                    + ", and cannot be paid that way. Use a new order_no.");
        }
    }

    private static void post(Change change, Posting posting, Instant now) {
        InstructionNo no = posting.cause().no();
        if (posting.amount().minor() > 0) {
            new Entry(no.merchant(), no.value(), posting.kind(), null, posting.amount(), now).post(change);
        }
        if (!posting.amount().currency().equals(Money.CNY)) {
            change.add(WORTH, posting);
        }
    }

    @Override
    public List<PaymentLog.Step> steps(Payment payment) {
        return payment.sale().extras().get(Conversion.KEY).stream()
                .map(fx -> new PaymentLog.Step(
                        "rate_locked",
                        fx.convertedAt(),
                        fx.convertedAt(),
                        "1 " + payment.sale().amount().currency() + " = " + fx.payerRate() + " CNY"))
                .toList();
    }
}
