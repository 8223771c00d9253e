package dev.payonce.gateway.clearing.settlement;

import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.PaymentExtension;
import dev.payonce.gateway.acquiring.payment.Status;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionKind;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Lookup;
import dev.payonce.gateway.infra.database.SqlFile;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Instant;

/** Refuses a merchant's refund that would be paid with others' money. A return of unwanted money is never refused. */
public final class RefundLimit implements PaymentExtension {
    /** {@code paidOutSince} says that the merchant has made a payout of its own since, from whichever account. */
    private record Charge(boolean collected, long worth, boolean paidOutSince) {}

    // A batch is not run by Jdbi and spans merchants, so the file's names are filled in here.
    private static final Bulk<InstructionNo> SELECT = Bulk.of(InstructionNo.class)
            .bigint("merchant_id", InstructionNo::merchant)
            .text("no", no -> no)
            .sql(SqlFile.of(RefundLimit.class, "charges")
                    .replace("<arrangement>", Arrangement.OF_CHARGE)
                    .replace("<worth>", Balances.WORTH)
                    .replace("<payouts>", InstructionKind.PAYOUT.series())
                    .replace(":merchant", "c.merchant_id")
                    .replace(":in_house", "'{" + String.join(",", Provider.names(Provider::isInHouse)) + "}'"));

    private final Lookup<InstructionNo, Charge> charges;
    private final Balances balances;
    private final AccountHolders holders;

    public RefundLimit(Database database, Balances balances, AccountHolders holders) {
        this.balances = balances;
        this.holders = holders;
        charges = new Lookup<>(
                database,
                SELECT,
                row -> new InstructionNo(row.text("no")),
                row -> new Charge(row.flag("collected"), row.number("worth"), row.flag("paid_out_since")));
    }

    @Override
    public void follow(Change change, Payment before, Payment after, Instant now) {
        if (before.status() != Status.PAID) {
            return;
        }
        for (Instruction refund : after.refunds()) {
            if (!refund.route().provider().isInHouse()
                    && before.instruction(refund.no()).isEmpty()) {
                admit(change, before, refund);
            }
        }
    }

    private void admit(Change change, Payment payment, Instruction refund) {
        MerchantId merchant = payment.id().merchant();
        Instruction paid = payment.paidAttempt().orElseThrow();
        Charge charge = charges.rows(paid.no()).getFirst();
        if (charge.collected()) {
            Money price = payment.sale().amount();
            long cost = Money.proRata(charge.worth(), refund.statedAmount().minor(), price.minor());
            if (!price.currency().equals(Money.CNY) && balances.yuanOwed(merchant) > 0) {
                throw exceeds(0, "It owes yuan, which sales in yuan or an advance must cover first.");
            }
            draw(
                    change,
                    balances.collected(merchant, price.currency(), read -> read.available() >= cost),
                    cost,
                    "Wait for new sales, or ask the operator for an advance.");
        } else if (charge.paidOutSince() && !holders.isMerchantsAlone(merchant, paid.route())) {
            balances.leftInAccount(paid)
                    .ifPresent(left -> draw(
                            change,
                            left,
                            refund.amount().minor(),
                            "It has paid the rest out of an account that now holds others' money."));
        }
    }

    private static void draw(Change change, Balance balance, long cost, String remedy) {
        if (cost > balance.available()) {
            throw exceeds(Math.max(0, balance.available()), remedy);
        }
        balance.draw(change, cost);
    }

    private static Refusal exceeds(long available, String remedy) {
        return SettlementProblems.REFUND_EXCEEDS_BALANCE
                .refuse("amount", "The merchant's balance covers refunds of only " + available + ". " + remedy)
                .with(SettlementProblems.AVAILABLE, available);
    }
}
