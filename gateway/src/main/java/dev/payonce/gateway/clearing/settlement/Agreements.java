package dev.payonce.gateway.clearing.settlement;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.acquiring.payout.PayoutId;
import dev.payonce.gateway.clearing.settlement.SettlementTerms.Destination;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Rule;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.channel.Channels;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** The merchants' terms, with each recipient sealed. */
public record Agreements(
        Database database,
        SettlementLock lock,
        Vault vault,
        Channels channels,
        AccountHolders holders,
        Changes changes,
        InstantSource clock) {
    public static final String RULE = "settlement_terms";
    private static final String COLLECTED = "AND arrangement = 'collected'";

    /** Large enough to need everything that a provider ever asks of a recipient. */
    private static final Money LARGE_PAYOUT = Money.fen(1_000_000_000);

    /** Lets changes of terms be reverted, and expire. */
    public Agreements restorable() {
        changes.restorable(
                RULE, SettlementTerms.class, (author, rule, terms) -> set(author, rule.owner(), requireNonNull(terms)));
        return this;
    }

    public SettlementTerms of(MerchantId merchant) {
        return database.with(handle -> latest(handle, merchant, "")).orElse(SettlementTerms.DEFAULT);
    }

    public long version(MerchantId merchant) {
        return changes.version(Rule.of(merchant, RULE));
    }

    /** When what was collected is paid, even to a merchant that has since become direct. The others are left out. */
    Map<MerchantId, SettlementTerms.Cycle> cycles(List<MerchantId> merchants) {
        return database.with(handle -> handle.select(
                        "SELECT DISTINCT ON (merchant_id) merchant_id, cycle FROM settlement_terms WHERE merchant_id = ANY (?) "
                                + COLLECTED + " ORDER BY merchant_id, id DESC",
                        MerchantId.values(merchants))
                .map(Row.mapper(row -> Map.entry(row.merchant(), row.constant("cycle", SettlementTerms.Cycle.class))))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Only a merchant that has been collected for has one. */
    Destination destination(Handle handle, MerchantId merchant) {
        return latest(handle, merchant, COLLECTED)
                .map(SettlementTerms::destination)
                .orElseThrow();
    }

    /** Charges that are already recorded keep the arrangement that they had. */
    public void set(Author author, MerchantId merchant, SettlementTerms terms) {
        Destination to = terms.destination();
        if (to != null) {
            to.payout(new PayoutId(merchant, "any"), LARGE_PAYOUT, "any").requireSendable();
            if (channels.of(new MerchantId(to.through())).stream()
                    .noneMatch(channel -> channel.route().provider().equals(to.provider()))) {
                throw Refusal.invalid("provider", "has no channel at merchant " + to.through());
            }
        }
        lock.priced(merchant, handle -> {
            SettlementTerms before = latest(handle, merchant, "").orElse(SettlementTerms.DEFAULT);
            if (before.arrangement() == Arrangement.COLLECTED && terms.arrangement() == Arrangement.DIRECT) {
                holders.keepWithOperator(handle, merchant);
            } else if (terms.arrangement() == Arrangement.COLLECTED && !AccountHolders.wasCollected(handle, merchant)) {
                Balances.startAt(handle, merchant, clock.instant());
            }
            return changes.apply(handle, author, Rule.of(merchant, RULE), edit -> {
                edit.record(before, terms);
                return handle.execute(
                        "INSERT INTO settlement_terms (merchant_id, arrangement, cycle, destination, set_at) VALUES (?, ?, ?, ?, ?)",
                        merchant.value(),
                        Names.of(terms.arrangement()),
                        Names.of(terms.cycle()),
                        to == null ? null : vault.seal(Json.write(to), owner(merchant)),
                        clock.instant());
            });
        });
    }

    private Optional<SettlementTerms> latest(Handle handle, MerchantId merchant, String condition) {
        return handle.select(
                        "SELECT * FROM settlement_terms WHERE merchant_id = ? " + condition
                                + " ORDER BY id DESC LIMIT 1",
                        merchant.value())
                .map(Row.mapper(row -> {
                    String sealed = row.textOrNull("destination");
                    return new SettlementTerms(
                            row.constant("arrangement", Arrangement.class),
                            row.constant("cycle", SettlementTerms.Cycle.class),
                            sealed == null
                                    ? null
                                    : Json.MAPPER.readValue(vault.unseal(sealed, owner(merchant)), Destination.class));
                }))
                .findOne();
    }

    private static String owner(MerchantId merchant) {
        return "settlement terms of merchant " + merchant;
    }
}
