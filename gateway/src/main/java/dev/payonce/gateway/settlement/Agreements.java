package dev.payonce.gateway.settlement;

import dev.payonce.gateway.database.Database;
import dev.payonce.gateway.database.Row;
import dev.payonce.gateway.database.Vault;
import dev.payonce.gateway.payout.PayoutId;
import dev.payonce.gateway.provider.Channels;
import dev.payonce.gateway.settlement.Terms.Destination;
import dev.payonce.gateway.value.Json;
import dev.payonce.gateway.value.MerchantId;
import dev.payonce.gateway.value.Money;
import dev.payonce.gateway.value.Names;
import dev.payonce.gateway.value.Refusal;
import java.time.Instant;
import java.util.Optional;

/** The merchants' terms, with each recipient sealed. Every change is kept, with who made it and when. */
public record Agreements(Database database, Desk desk, Vault vault, Channels channels) {
    /** Large enough to need everything that a provider ever asks of a recipient. */
    private static final Money LARGE_PAYOUT = Money.fen(1_000_000_000);

    public Terms of(MerchantId merchant) {
        return latest(merchant, "").orElse(Terms.DEFAULT);
    }

    /** Where what was collected is paid, even if the merchant has since become direct. */
    Optional<Terms> lastCollected(MerchantId merchant) {
        return latest(merchant, "AND arrangement = 'collected'");
    }

    /** Charges that are already recorded keep the arrangement that they had. */
    public void set(MerchantId merchant, Terms terms, String setBy, Instant now) {
        Destination to = terms.destination();
        if (to != null) {
            to.payout(new PayoutId(merchant, "any"), LARGE_PAYOUT, "any").requireSendable();
            if (channels.of(new MerchantId(to.through())).stream()
                    .noneMatch(channel -> channel.route().provider() == to.provider())) {
                throw Refusal.invalid("provider", "has no channel at merchant " + to.through());
            }
        }
        desk.priced(
                merchant,
                handle -> handle.execute(
                        "INSERT INTO settlement_terms (merchant_id, arrangement, cycle, destination, set_by, set_at) VALUES (?, ?, ?, ?, ?, ?)",
                        merchant.value(),
                        Names.of(terms.arrangement()),
                        Names.of(terms.cycle()),
                        to == null ? null : vault.seal(Json.write(to), owner(merchant)),
                        setBy,
                        now));
    }

    private Optional<Terms> latest(MerchantId merchant, String condition) {
        return database.with(handle -> handle.select(
                        "SELECT * FROM settlement_terms WHERE merchant_id = ? " + condition
                                + " ORDER BY id DESC LIMIT 1",
                        merchant.value())
                .map(Row.mapper(row -> {
                    String sealed = row.textOrNull("destination");
                    return new Terms(
                            row.constant("arrangement", Arrangement.class),
                            row.constant("cycle", Terms.Cycle.class),
                            sealed == null
                                    ? null
                                    : Json.MAPPER.readValue(vault.unseal(sealed, owner(merchant)), Destination.class));
                }))
                .findOne());
    }

    private static String owner(MerchantId merchant) {
        return "settlement terms of merchant " + merchant;
    }
}
