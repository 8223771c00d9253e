package dev.payonce.gateway.clearing.settlement;

import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.value.MerchantId;
import java.util.List;

/**
 * One reading of what a merchant has in accounts that hold others' money too, in minor units and before fees.
 *
 * @param name tells it from the merchant's other balances
 * @param disputed what bills say has left or never came, for payments whose discrepancies are open
 * @param drawn all that had ever been taken from it
 */
record Balance(MerchantId merchant, String name, long held, long disputed, long advance, long drawn) {
    private record Draw(Balance from, long amount, long ceiling) {}

    private static final Bulk<Draw> DRAW = Bulk.of(Draw.class)
            .bigint("merchant_id", draw -> draw.from().merchant())
            .text("balance", draw -> draw.from().name())
            .bigint("amount", Draw::amount)
            .bigint("ceiling", Draw::ceiling)
            .sql("""
                    INSERT INTO balance_draw AS b (merchant_id, balance, drawn, ceiling)
                    SELECT merchant_id, balance, sum(amount), min(ceiling) FROM :rows GROUP BY 1, 2 ORDER BY 1, 2
                    ON CONFLICT (merchant_id, balance) DO UPDATE SET drawn = b.drawn + excluded.drawn, ceiling = excluded.ceiling""")
            .runLast();

    long available() {
        return held - disputed + advance;
    }

    /** An advance never raises a payout, and a settlement leaves disputed payments out by itself. */
    Balance forPayout() {
        return new Balance(merchant, name, held, 0, 0, drawn);
    }

    /** The change then loses if what others have taken since this reading leaves less than the amount. */
    void draw(Change change, long amount) {
        change.add(DRAW, new Draw(this, amount, drawn + available())).drawsOn(List.of(merchant, name));
    }
}
