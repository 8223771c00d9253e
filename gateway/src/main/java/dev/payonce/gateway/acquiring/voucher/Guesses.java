package dev.payonce.gateway.acquiring.voucher;

import dev.payonce.gateway.acquiring.voucher.VoucherTable.Standing;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Lookup;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.http.Problem;
import dev.payonce.gateway.infra.limit.ConcurrencyLimit;
import dev.payonce.gateway.infra.limit.Rate;
import dev.payonce.gateway.infra.limit.Requester;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Limits wrong codes, on all nodes together. Only a code that does not exist counts. While an allowance is spent, right
 * codes are refused as wrong ones are, or the answer would tell them apart. Generated codes are let through: nobody can
 * guess one, so no guesser can keep their holders waiting.
 *
 * <p>A guess is charged to several allowances, and each is smaller than the next. So a guesser spends the one that is
 * most their own, and is stopped before the wider ones run out.
 */
final class Guesses {
    /** No voucher has this code. */
    private static final ProblemCode VOUCHER_UNKNOWN = new ProblemCode(Refusal.Kind.NOT_FOUND, "voucher_unknown");

    /** Too many voucher codes that do not exist have been tried. */
    private static final ProblemCode TOO_MANY_GUESSES = new ProblemCode(Refusal.Kind.THROTTLED, "too_many_guesses");

    /** An allowance is stored under a payer's reference. The others' names start with a tab, which no reference has. */
    @SuppressWarnings("ImmutableEnumChecker") // A rate is a record.
    private enum Allowance {
        MERCHANT("\t", new Rate(1000, Duration.ofMillis(100))),
        /** Each key has two: for the calls that name a payer or a terminal, and for those that do not. */
        KEY("\tkey ", new Rate(100, Duration.ofSeconds(1))),
        TERMINAL("\tterminal ", new Rate(30, Duration.ofSeconds(5))),
        PAYER("", new Rate(10, Duration.ofMinutes(1)));

        private final String prefix;
        private final Rate rate;

        Allowance(String prefix, Rate rate) {
            this.prefix = prefix;
            this.rate = rate;
        }

        Guesser of(MerchantId merchant, String name) {
            return new Guesser(merchant, prefix + name);
        }
    }

    private record Guesser(MerchantId merchant, String payerRef) {
        Rate rate() {
            return Stream.of(Allowance.values())
                    .filter(allowance -> payerRef.startsWith(allowance.prefix))
                    .max(Comparator.comparingInt(allowance -> allowance.prefix.length()))
                    .orElseThrow()
                    .rate;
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
    private final ConcurrencyLimit turns = new ConcurrencyLimit("voucher lookups", 64, 16, 4096, Duration.ofSeconds(5));

    private final Commits commits;
    private final Lookup<Guesser, Duration> delays;

    Guesses(Database database, Commits commits) {
        this.commits = commits;
        Row.Reader<Guesser> key = row -> new Guesser(row.merchant(), row.text("payer_ref"));
        delays = new Lookup<>(
                database, FIND, key, row -> key.read(row).rate().delay(row.time("restored_at"), row.time("now")));
    }

    /** @throws Refusal if {@code search} finds nothing, or if what it finds may not be told yet */
    Standing limit(
            MerchantId merchant,
            @Nullable String payerRef,
            @Nullable String terminal,
            Supplier<Optional<Standing>> search) {
        Guesser everyone = Allowance.MERCHANT.of(merchant, "");
        boolean named = payerRef != null || terminal != null;
        Guesser key = Allowance.KEY.of(merchant, Requester.current().credential() + (named ? ", named" : ""));
        var guessers = new ArrayList<>(List.of(everyone, key));
        if (payerRef != null) {
            guessers.add(Allowance.PAYER.of(merchant, payerRef));
        } else if (terminal != null) {
            guessers.add(Allowance.TERMINAL.of(merchant, terminal));
        }
        return turns.take(key, () -> {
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
