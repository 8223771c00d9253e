package dev.payonce.gateway.acquiring.compliance;

import dev.payonce.gateway.acquiring.payment.Extras;
import dev.payonce.gateway.acquiring.payment.PayRequest;
import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.PaymentExtension;
import dev.payonce.gateway.acquiring.payment.PaymentLog;
import dev.payonce.gateway.acquiring.payment.PaymentRequest;
import dev.payonce.gateway.acquiring.payment.Review;
import dev.payonce.gateway.acquiring.payment.Sale;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Switch;
import dev.payonce.gateway.core.change.Switches;
import dev.payonce.gateway.infra.database.Broadcasts;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.schema.AddsTo;
import dev.payonce.gateway.infra.schema.MoreFields;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lets no converted payment be recorded unchecked. A check that is in force makes the field that it
 * needs required, so leaving a field out is no way round it.
 */
public final class Compliance implements PaymentExtension {
    /** The payer's country is blocked. */
    private static final ProblemCode COUNTRY_BLOCKED = ProblemCode.unprocessable("country_blocked");

    public record Countries(List<String> countries) {
        public Countries {
            if (countries == null || !countries.stream().allMatch(Payer::isCountry)) {
                throw Refusal.invalid("value", "must list countries by their two-letter ISO 3166 codes, in capitals");
            }
        }
    }

    /**
     * A payment's payer.
     *
     * @param payer Who pays. It is only for a price that is converted to CNY, and a repeat may leave it out.
     */
    @AddsTo(PaymentRequest.class)
    @SchemaName("PayerFields")
    record Fields(@Nullable Payer payer) {}

    static final Switch<Countries> BLOCKED = Switch.of(
                    "blocked_countries",
                    Countries.class,
                    new Countries(List.of()),
                    "The countries whose payers may not pay across the border.")
            .forEachMerchant();

    public final SanctionsList list;
    private final ReviewQueue reviews;

    private final PayerLimits limits;
    private final Switches switches;
    private final Vault vault;
    private final InstantSource clock;

    public Compliance(
            ReviewQueue reviews,
            Database database,
            Broadcasts broadcasts,
            Changes changes,
            Switches switches,
            Vault vault,
            InstantSource clock) {
        this.reviews = reviews;
        this.switches = switches;
        this.vault = vault;
        this.clock = clock;
        list = new SanctionsList(database, broadcasts, changes, clock);
        limits = new PayerLimits(database, switches);
        switches.define(BLOCKED);
        switches.define(PayerLimits.LIMITS);
    }

    @Override
    public Sale read(MoreFields more, Predicate<Scope> callerHas, Sale sale) {
        return more.takeIfSent(Fields.class)
                .map(Fields::payer)
                .map(sent -> sale.with(Payer.KEY, sent))
                .orElse(sale);
    }

    @Override
    public Sale admit(PayRequest request, Sale sale, Instant now) {
        Optional<Payer> given = sale.extras().get(Payer.KEY);
        if (!sale.isConverted()) {
            if (given.isPresent()) {
                throw Refusal.invalid("payer", "is only for a price that must be converted to CNY");
            }
            return sale;
        }
        Payer payer = given.orElseGet(() -> new Payer(null, null));
        requireOpenCountry(request.id().merchant(), payer.country());
        boolean screens = !list.parts().isEmpty();
        var finding = new Screening.Finding(payer.name(), screens ? list.matches(required(payer.name())) : List.of());
        var screening = new Screening(
                payer.country(), hash(payer.name()), finding.seal(vault, request.id()), screens, now, clock.instant());
        Extras extras = sale.extras().without(Payer.KEY).with(Screening.KEY, screening);
        return sale.with(finding.matches().isEmpty() ? extras : extras.with(Review.KEY, Review.PENDING));
    }

    private static String required(@Nullable String name) {
        if (name == null) {
            throw Refusal.invalid("payer.name", "is required, since payers are screened");
        }
        return name;
    }

    /** A merchant's own list adds to the installation's. */
    private void requireOpenCountry(MerchantId merchant, @Nullable String country) {
        var blocked = new HashSet<>(switches.get(BLOCKED).countries());
        blocked.addAll(switches.get(BLOCKED, merchant).countries());
        if (country == null && !blocked.isEmpty()) {
            throw Refusal.invalid("payer.country", "is required, since some countries are blocked");
        }
        if (blocked.contains(country)) {
            throw COUNTRY_BLOCKED.refuse("payer.country", "Payments from " + country + " are not taken.");
        }
    }

    /** A repeat may leave the payer out, so that a till need not keep a name. */
    @Override
    public void requireSame(Sale recorded, Sale requested) {
        requested.extras().get(Payer.KEY).ifPresent(payer -> {
            Screening first = recorded.extras().get(Screening.KEY).orElse(null);
            if (first == null
                    || !Objects.equals(first.country(), payer.country())
                    || !Objects.equals(first.nameHash(), hash(payer.name()))) {
                throw ProblemCode.TERMS_DIFFER.refuse("payer", "This number was first used with another payer.");
            }
        });
    }

    private @Nullable String hash(@Nullable String name) {
        return name == null ? null : vault.fingerprint("payer " + name);
    }

    @Override
    public void follow(Change change, Payment before, Payment after, Instant now) {
        if (after.sale().isConverted()) {
            limits.follow(change, before, after, now);
            reviews.follow(change, before, after, now);
        }
    }

    @Override
    public List<PaymentLog.Step> steps(Payment payment) {
        Stream<PaymentLog.Step> checked = payment.sale().extras().get(Screening.KEY).stream()
                .map(screening -> new PaymentLog.Step(
                        "payer_checked",
                        screening.startedAt(),
                        screening.endedAt(),
                        payment.review().isPresent() ? "held" : screening.screened() ? "no_match" : "no_list"));
        return Stream.concat(checked, reviews.steps(payment).stream()).toList();
    }
}
