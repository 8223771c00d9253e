package dev.payonce.gateway.acquiring.compliance;

import dev.payonce.gateway.acquiring.compliance.ReviewTable.Stored;
import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.PaymentBook;
import dev.payonce.gateway.acquiring.payment.PaymentLog;
import dev.payonce.gateway.acquiring.payment.PaymentTable;
import dev.payonce.gateway.acquiring.payment.Review;
import dev.payonce.gateway.acquiring.payment.Sale;
import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.alert.Alerts;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.OptimisticRetry;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Tokens;
import java.time.Instant;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The payments that wait for a person because the payer's name may be on the list, and what was decided. */
public final class ReviewQueue {
    /** The review was decided otherwise, or its payment has ended. */
    private static final ProblemCode REVIEW_OVER = ProblemCode.conflict("review_over");

    public static final String ID_PREFIX = "rev_";

    public enum Outcome {
        PENDING,
        CLEARED,
        REFUSED,
        /** The payment expired or was closed before anyone decided. */
        LAPSED
    }

    /**
     * Who decided a review, and why.
     *
     * @param by The person, as they named themselves.
     * @param credential The key or user that they called with.
     * @param reason The reason that they gave.
     * @param at When they decided.
     */
    @SchemaName("")
    public record Decision(String by, String credential, String reason, Instant at) {}

    /**
     * A payment that was held because its payer's name may be on the sanctions list.
     *
     * @param id The gateway's id for the review.
     * @param merchant The id of the merchant whose payment is held.
     * @param orderNo The payment that is held.
     * @param status Where the review stands. `lapsed` means that the payment expired or was closed before anyone decided.
     * @param amount The held payment's price, in minor units.
     * @param currency The currency of that price.
     * @param payerName The payer's name, as the merchant sent it.
     * @param payerCountry The payer's country, if the merchant sent one.
     * @param payerRef The merchant's own id for the payer, or null.
     * @param matches The listed names that the payer may be.
     * @param openedAt When the payment was held.
     * @param expiresAt When the review lapses if nobody has decided.
     * @param decision Null until a person has decided.
     */
    @SchemaName("Review")
    public record View(
            String id,
            long merchant,
            String orderNo,
            Outcome status,
            long amount,
            Currency currency,
            @Nullable String payerName,
            @Nullable String payerCountry,
            @Nullable String payerRef,
            List<SanctionedName> matches,
            Instant openedAt,
            Instant expiresAt,
            @Nullable Decision decision) {}

    private final ReviewTable table;
    private final Commits commits;
    private final PaymentTable payments;
    private final PaymentBook book;
    private final Vault vault;

    public ReviewQueue(Database database, Commits commits, PaymentTable payments, PaymentBook book, Vault vault) {
        table = new ReviewTable(database);
        this.commits = commits;
        this.payments = payments;
        this.book = book;
        this.vault = vault;
    }

    /** Opens a review with the payment that needs it, and ends it with a payment that ends undecided. */
    void follow(Change change, Payment before, Payment after, Instant now) {
        if (after.isHeld() && before.version() == 0) {
            String id = ID_PREFIX + Tokens.ordered(now);
            ReviewTable.open(change, after.id(), id);
            String detail =
                    "The payer of " + after.id().orderNo() + " may be on the sanctions list. Clear or refuse it before "
                            + after.times().expiresAt() + ".";
            Alerts.raise(change, new Alert(after.id().merchant(), Alert.Kind.REVIEW_WAITING, id, detail, now));
        } else if (before.isHeld() && !after.isHeld() && after.review().equals(before.review())) {
            ReviewTable.lapse(change, after.id());
        }
    }

    /** Decides once. The same outcome again is a repeat, which changes nothing. */
    public Created<View> decide(String id, boolean clear, Decision decision) {
        Outcome outcome = clear ? Outcome.CLEARED : Outcome.REFUSED;
        return OptimisticRetry.untilWon(() -> {
            Stored review = table.get(id);
            Payment payment = payments.get(review.payment());
            if (review.status() == outcome) {
                return Optional.of(new Created<>(view(review, payment), true));
            }
            if (review.status() == Outcome.PENDING && !payment.isHeld()) {
                return Optional.empty();
            }
            if (review.status() != Outcome.PENDING
                    || !decision.at().isBefore(payment.times().expiresAt())) {
                Outcome ended = review.status() == Outcome.PENDING ? Outcome.LAPSED : review.status();
                throw REVIEW_OVER.refuse("This review is over: it is " + Names.of(ended) + ".");
            }
            var decided = new Stored(review.payment(), id, outcome, decision);
            Change change = book.review(payment, clear ? Review.CLEARED : Review.REFUSED, decision.at());
            ReviewTable.decide(change, decided);
            return commits.commit(change)
                    ? Optional.of(new Created<>(view(decided, payment), false))
                    : Optional.empty();
        });
    }

    public View get(String id) {
        Stored review = table.get(id);
        return view(review, payments.get(review.payment()));
    }

    /** Newest first, of all merchants. */
    public Page<View> list(@Nullable Outcome status, @Nullable String cursor, int limit) {
        Page<Stored> page = table.list(status, cursor, limit);
        List<Stored> found = page.data();
        List<Payment> held = payments.getAll(found.stream().map(Stored::payment).toList());
        return new Page<>(
                IntStream.range(0, found.size())
                        .mapToObj(i -> view(found.get(i), held.get(i)))
                        .toList(),
                page.next());
    }

    /** The wait and its end, for the payment's timeline. Who decided and why is not the merchant's to see. */
    List<PaymentLog.Step> steps(Payment payment) {
        if (payment.review().isEmpty()) {
            return List.of();
        }
        return table.of(payment.id()).stream()
                .flatMap(review -> Stream.ofNullable(review.decision())
                        .map(decision -> new PaymentLog.Step(
                                "review_decided",
                                payment.times().acceptedAt(),
                                decision.at(),
                                Names.of(review.status()))))
                .toList();
    }

    private View view(Stored review, Payment payment) {
        Sale sale = payment.sale();
        Screening screening = sale.extras().get(Screening.KEY).orElseThrow();
        Screening.Finding finding = screening.finding(vault, payment.id());
        return new View(
                review.id(),
                payment.id().merchant().value(),
                payment.id().orderNo().value(),
                review.status(),
                sale.amount().minor(),
                sale.amount().currency(),
                finding.name(),
                screening.country(),
                sale.origin().payerRef(),
                finding.matches(),
                payment.times().acceptedAt(),
                payment.times().expiresAt(),
                review.decision());
    }
}
