package dev.payonce.gateway.settlement;

import dev.payonce.gateway.database.Database;
import dev.payonce.gateway.database.Row;
import dev.payonce.gateway.value.MerchantId;
import dev.payonce.gateway.value.Names;
import dev.payonce.gateway.value.Provider;
import dev.payonce.gateway.value.Refusal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What merchants are charged, by provider and from a business day on. */
public record Prices(Database database, Desk desk) {
    /** {@code rateBp} is in hundredths of a percent. With none, the merchant bears exactly the provider's fee. */
    public record Price(
            Provider provider,
            LocalDate effectiveFrom,
            @Nullable Integer rateBp,
            String setBy,
            Instant setAt) {}

    /** Refuses a price that would start on or before a day whose payments are already billed. */
    public Price set(MerchantId merchant, Price price) {
        return desk.priced(merchant, handle -> {
            String provider = Names.of(price.provider());
            handle.select("""
                            SELECT date FROM bill WHERE merchant_id = ? AND provider = ? AND date >= ? AND payments > 0
                            ORDER BY date DESC LIMIT 1""", merchant.value(), provider, price.effectiveFrom())
                    .mapTo(LocalDate.class)
                    .findOne()
                    .ifPresent(billed -> {
                        throw Refusal.conflict(
                                "already_priced",
                                "Payments up to " + billed + " are already priced. Start the price on a later day.");
                    });
            handle.createUpdate("""
                            INSERT INTO price (merchant_id, provider, effective_from, rate_bp, set_by, set_at)
                            VALUES (:merchant, :provider, :price.effectiveFrom, :rate, :price.setBy, :price.setAt)""")
                    .bind("merchant", merchant.value())
                    .bind("provider", provider)
                    .bind("rate", price.rateBp())
                    .bindMethods("price", price)
                    .execute();
            return price;
        });
    }

    /** Past, present and future. Of two for the same provider and day, only the later one counts. */
    public List<Price> of(MerchantId merchant) {
        return database.with(handle -> handle.select("""
                        SELECT DISTINCT ON (provider, effective_from) * FROM price WHERE merchant_id = ?
                        ORDER BY provider, effective_from, id DESC""", merchant.value())
                .map(Row.mapper(row -> new Price(
                        row.constant("provider", Provider.class),
                        row.date("effective_from"),
                        row.textOrNull("rate_bp") == null ? null : (int) row.number("rate_bp"),
                        row.text("set_by"),
                        row.time("set_at"))))
                .list());
    }
}
