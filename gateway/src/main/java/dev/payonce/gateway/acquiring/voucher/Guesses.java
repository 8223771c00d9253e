package dev.payonce.gateway.acquiring.voucher;

import dev.payonce.gateway.acquiring.voucher.VoucherTable.Standing;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.ConnectionLimit;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Lookup;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.http.Problem;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Rate;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Limits wrong codes, for each payer and for each merchant, on all nodes together. Only a code that does not exist
 * counts. While an allowance is spent, right codes are refused as wrong ones are, or the answer would tell them
 * apart. Generated codes are let through: nobody can guess one, so no guesser can keep their holders waiting.
 */
final class Guesses {
    /** No voucher has this code. */
    private static final ProblemCode VOUCHER_UNKNOWN = new ProblemCode(Refusal.Kind.NOT_FOUND, "voucher_unknown");

    /** Too many voucher codes that do not exist have been tried. */
    private static final ProblemCode TOO_MANY_GUESSES = new ProblemCode(Refusal.Kind.THROTTLED, "too_many_guesses");

    private static final Rate PER_PAYER = new Rate(10, Duration.ofMinutes(1));
    private static final Rate PER_MERCHANT = new Rate(100, Duration.ofSeconds(1));
    private static final String EVERYONE = "";

    private record Guesser(MerchantId merchant, String payerRef) {
        Rate rate() {
            return payerRef.equals(EVERYONE) ? PER_MERCHANT : PER_PAYER;
        }
    }

    private static final Bulk.Columns<Guesser> KEY =
            Bulk.of(Guesser.class).bigint("merchant_id", Guesser::merchant).text("payer_ref", Guesser::payerRef);
    private static final Bulk<Guesser> FIND =
            KEY.sql("SELECT *, business_now() AS now FROM :rows JOIN voucher_guess USING (merchant_id, payer_ref)");
    // The merchant's own row sorts first, so it orders everything else that two nodes do to that merchant's rows.
    private static final Bulk<Guesser> CHARGE =
            KEY.with("cost", "interval", guesser -> guesser.rate().interval()).sql("""
                    INSERT INTO voucher_guess AS g SELECT merchant_id, payer_ref, business_now() + sum(cost), business_now() FROM :rows
                    GROUP BY 1, 2 ORDER BY 1, 2 ON CONFLICT (merchant_id, payer_ref) DO UPDATE SET
                        guessed_at = excluded.guessed_at,
                        restored_at = (greatest(g.restored_at, excluded.guessed_at) AT TIME ZONE 'UTC'
                            + (excluded.restored_at - excluded.guessed_at)) AT TIME ZONE 'UTC'""");
    private static final Bulk<Guesser> FORGET = KEY.sql("""
            DELETE FROM voucher_guess g USING :rows WHERE g.merchant_id = r.merchant_id AND g.restored_at < business_now()""");

    /** Guesses that are under way together all see the same allowance. This bounds them, and all of them are charged. */
    private final ConnectionLimit turns = new ConnectionLimit(16, Duration.ofSeconds(5), "voucher lookups");

    private final Commits commits;
    private final Lookup<Guesser, Duration> delays;

    Guesses(Database database, Commits commits) {
        this.commits = commits;
        Row.Reader<Guesser> key = row -> new Guesser(row.merchant(), row.text("payer_ref"));
        delays = new Lookup<>(
                database, FIND, key, row -> key.read(row).rate().delay(row.time("restored_at"), row.time("now")));
    }

    /** @throws Refusal if {@code search} finds nothing, or if what it finds may not be told yet */
    Standing limit(MerchantId merchant, @Nullable String payerRef, Supplier<Optional<Standing>> search) {
        var everyone = new Guesser(merchant, EVERYONE);
        List<Guesser> guessers =
                payerRef == null ? List.of(everyone) : List.of(everyone, new Guesser(merchant, payerRef));
        return turns.take(() -> {
            Optional<Standing> found = search.get();
            if (found.filter(Standing::generated).isEmpty()) {
                requireAllowance(guessers);
            }
            return found.orElseThrow(() -> {
                var change = new Change().add(FORGET, everyone);
                guessers.forEach(guesser -> change.add(CHARGE, guesser));
                commits.commit(change);
                return VOUCHER_UNKNOWN.refuse("There is no voucher with that code.");
            });
        });
    }

    private void requireAllowance(List<Guesser> guessers) {
        Duration delay = delays.rows(guessers).stream()
                .flatMap(List::stream)
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
        if (delay.isPositive()) {
            String seconds = Long.toString(delay.toSeconds() + 1);
            throw TOO_MANY_GUESSES
                    .refuse("Too many wrong voucher codes have been tried. Wait " + seconds
                            + " s. Nothing was recorded or sent.")
                    .with(Problem.RETRY_AFTER, seconds);
        }
    }
}
