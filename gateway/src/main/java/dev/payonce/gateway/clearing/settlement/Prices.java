package dev.payonce.gateway.clearing.settlement;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Rule;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What merchants are charged, by provider and from a business day on. */
public record Prices(Database database, SettlementLock lock, Changes changes) {
    private static final String RULE = "price";

    /**
     * What a merchant is charged for payments through one provider.
     *
     * @param provider The provider whose payments it applies to.
     * @param effectiveFrom The first business day that it applies to.
     * @param rateBp The fee in hundredths of a percent: 60 is 0.6%. If null, the merchant bears exactly the provider's fee.
     */
    public record Price(
            Provider provider,
            LocalDate effectiveFrom,
            @Nullable Integer rateBp) {
        public Rule rule(MerchantId merchant) {
            return Rule.of(merchant, RULE, provider.name(), effectiveFrom);
        }
    }

    /** Lets a price be taken back, for as long as nothing has been billed at it. */
    public Prices restorable() {
        changes.restorableWithoutApproval(RULE, Price.class, (author, rule, price) -> put(author, rule, price));
        return this;
    }

    /** Refuses a price that would start on or before a day whose payments are already billed. */
    public void set(Author author, MerchantId merchant, Price price) {
        if (author.revertAt() != null) {
            throw Refusal.invalid(
                    "revert_at", "does not apply to a price: set another price from the day after it ends");
        }
        put(author, price.rule(merchant), price);
    }

    private void put(Author author, Rule rule, @Nullable Price price) {
        long merchant = rule.owner().value();
        String provider = rule.part(0);
        LocalDate from = LocalDate.parse(rule.part(1));
        lock.priced(
                rule.owner(),
                handle -> changes.apply(handle, author, rule, edit -> {
                    handle.select("""
        SELECT date FROM bill WHERE merchant_id = ? AND provider = ? AND date >= ? AND payments > 0
        ORDER BY date DESC LIMIT 1""", merchant, provider, from)
                            .mapTo(LocalDate.class)
                            .findOne()
                            .ifPresent(billed -> {
                                throw SettlementProblems.ALREADY_PRICED.refuse("Payments up to " + billed
                                        + " are already priced. Start the price on a later day.");
                            });
                    Optional<Price> before = Select.on(
                                    handle,
                                    "DELETE FROM price WHERE merchant_id = ? AND provider = ? AND effective_from = ? RETURNING *",
                                    merchant,
                                    provider,
                                    from)
                            .find(Prices::read);
                    if (price != null) {
                        handle.createUpdate(
                                        "INSERT INTO price (merchant_id, provider, effective_from, rate_bp) VALUES (?, ?, ?, ?)")
                                .bind(0, merchant)
                                .bind(1, provider)
                                .bind(2, from)
                                .bind(3, price.rateBp())
                                .execute();
                    }
                    edit.record(before.orElse(null), price);
                    return rule;
                }));
    }

    /** Past, present and future. */
    public List<Price> of(MerchantId merchant) {
        return database.select("SELECT * FROM price WHERE merchant_id = ? ORDER BY provider, effective_from", merchant)
                .list(Prices::read);
    }

    private static Price read(Row row) throws SQLException {
        return new Price(
                Provider.named(row.text("provider")),
                row.date("effective_from"),
                row.textOrNull("rate_bp") == null ? null : (int) row.number("rate_bp"));
    }
}
