package dev.payonce.gateway.acquiring.compliance;

import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.Status;
import dev.payonce.gateway.core.change.Switch;
import dev.payonce.gateway.core.change.Switches;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jdbi.v3.core.Handle;

/**
 * Holds what one payer spends across the border to the limits. Each of a payer's payments takes the next turn, which is
 * unique, in its own commit. So of two that read the same total only one is recorded, and the other reads again.
 */
record PayerLimits(Database database, Switches switches) {
    /** The payment would take the payer past a limit. */
    private static final ProblemCode PAYER_LIMIT = ProblemCode.conflict("payer_limit");

    /** At most {@code amount} fen in any span of {@code hours}. */
    public record Limit(int hours, long amount) {
        private static final int MOST_HOURS = 366 * 24;

        public Limit {
            if (hours < 1 || hours > MOST_HOURS || amount < 0) {
                throw Refusal.invalid("value", "must have limits of 1 to " + MOST_HOURS + " hours, and 0 or more fen");
            }
        }
    }

    public record Limits(List<Limit> limits) {
        private static final int MOST = 5;

        public Limits {
            if (limits == null || limits.size() > MOST || limits.stream().anyMatch(Objects::isNull)) {
                throw Refusal.invalid("value", "must have a list of at most " + MOST + " limits");
            }
        }
    }

    static final Switch<Limits> LIMITS = Switch.of(
                    "payer_limits",
                    Limits.class,
                    new Limits(List.of()),
                    "The most fen that one payer_ref may pay across the border, in any span of so many hours.")
            .forEachMerchant();

    private record Spend(Payment payment, long turn, Instant at, List<Limit> limits) {}

    private static final Bulk.Columns<Spend> WHOSE = Bulk.of(Spend.class)
            .bigint("merchant_id", spend -> spend.payment().id().merchant())
            .text("payer_ref", spend -> spend.payment().sale().origin().payerRef())
            .text("order_no", spend -> spend.payment().id().orderNo());
    private static final Bulk<Spend> COUNT = WHOSE.bigint("turn", Spend::turn)
            .bigint("amount", spend -> spend.payment().sale().due().minor())
            .time("counted_at", Spend::at)
            .with("limits", "jsonb", spend -> Json.write(spend.limits()))
            .insertInto("payer_spend");
    private static final Bulk<Spend> RELEASE = WHOSE.sql("""
            UPDATE payer_spend s SET counted_at = NULL FROM :rows
            WHERE s.merchant_id = r.merchant_id AND s.order_no = r.order_no""");

    /** A payment counts from when it is accepted until it is proven unpaid, and again with each new attempt after that. */
    void follow(Change change, Payment before, Payment after, Instant now) {
        boolean counted = before.version() > 0 && counts(before);
        if (after.sale().origin().payerRef() == null) {
            if (before.version() == 0 && !of(after.id().merchant()).isEmpty()) {
                throw Refusal.invalid("payer_ref", "is required, since payers have limits");
            }
        } else if (counts(after) && !counted) {
            change.add(COUNT, database.with(handle -> nextTurn(handle, after, now)));
        } else if (counted && !counts(after)) {
            change.add(RELEASE, new Spend(after, 0, now, List.of()));
        }
    }

    private static boolean counts(Payment payment) {
        return payment.status() == Status.ACCEPTED || payment.status() == Status.PAID;
    }

    private List<Limit> of(MerchantId merchant) {
        return switches.get(LIMITS, merchant).limits();
    }

    /** The turn is read first, so the totals include at least every turn before it. */
    private Spend nextTurn(Handle handle, Payment payment, Instant now) {
        long merchant = payment.id().merchant().value();
        String payer = payment.sale().origin().payerRef();
        long last = handle.select(
                        "SELECT coalesce(max(turn), 0) FROM payer_spend WHERE merchant_id = ? AND payer_ref = ?",
                        merchant,
                        payer)
                .mapTo(Long.class)
                .one();
        List<Limit> limits = of(payment.id().merchant());
        for (Limit limit : limits) {
            long spent = handle.select(
                            "SELECT coalesce(sum(amount), 0) FROM payer_spend WHERE merchant_id = ? AND payer_ref = ? AND counted_at > ?",
                            merchant,
                            payer,
                            now.minus(Duration.ofHours(limit.hours())))
                    .mapTo(Long.class)
                    .one();
            if (payment.sale().due().minor() > limit.amount() - spent) {
                throw PAYER_LIMIT.refuse("This payer may pay " + limit.amount() + " fen in " + limit.hours()
                        + " hours, and has " + Math.max(0, limit.amount() - spent) + " left.");
            }
        }
        return new Spend(payment, last + 1, now, limits);
    }
}
