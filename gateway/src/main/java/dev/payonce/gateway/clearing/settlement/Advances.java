package dev.payonce.gateway.clearing.settlement;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Rule;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.MerchantId;
import java.util.Currency;
import org.jdbi.v3.core.Handle;

/** How far the operator lets each merchant's refunds go beyond its balance. With none set, not at all. */
public record Advances(Database database, Changes changes) {
    public static final String RULE = "refund_advance";

    /**
     * How far a merchant's refunds may go beyond its balance.
     *
     * @param amount The advance, in minor units. It is 0 until it is set.
     * @param currency The currency of the balance that it adds to.
     */
    @SchemaName("RefundAdvance")
    public record Advance(
            long amount, @DescribedAs(Currency.class) String currency) {}

    /** Lets an advance be reverted, and expire. */
    public Advances restorable() {
        changes.restorable(
                RULE, Advance.class, (author, rule, advance) -> set(author, rule.owner(), requireNonNull(advance)));
        return this;
    }

    /** Lowering it takes back no refund. It only stops further ones. */
    public void set(Author author, MerchantId merchant, Advance advance) {
        changes.apply(author, Rule.of(merchant, RULE, advance.currency()), edit -> {
            edit.record(new Advance(amount(edit.handle(), merchant, advance.currency()), advance.currency()), advance);
            return edit.handle().execute("""
                    INSERT INTO refund_advance AS a (merchant_id, currency, amount, highest) VALUES (?, ?, ?, ?)
                    ON CONFLICT (merchant_id, currency)
                    DO UPDATE SET amount = excluded.amount, highest = greatest(a.highest, excluded.highest)""", merchant.value(), advance.currency(), advance.amount(), advance.amount());
        });
    }

    private static long amount(Handle handle, MerchantId merchant, String currency) {
        return handle.select(
                        "SELECT amount FROM refund_advance WHERE merchant_id = ? AND currency = ?",
                        merchant.value(),
                        currency)
                .mapTo(Long.class)
                .findOne()
                .orElse(0L);
    }
}
