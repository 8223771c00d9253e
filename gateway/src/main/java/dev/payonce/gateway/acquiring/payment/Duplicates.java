package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Lookup;
import dev.payonce.gateway.infra.http.Problem;
import dev.payonce.gateway.infra.schema.AddsTo;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.OrderNo;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the same sale, or the same pay code, under another order number. */
public final class Duplicates {
    /** The payment `order_no` looks like the same sale, and is still open. */
    private static final ProblemCode SALE_OPEN = ProblemCode.conflict("sale_open");

    /** The pay code was already sent for the payment `order_no`. */
    private static final ProblemCode PAY_CODE_USED = ProblemCode.conflict("pay_code_used");

    /** The other payment, which has the same sale open or has used the pay code. */
    @AddsTo(Problem.class)
    private static final Refusal.Fact<String> OTHER = new Refusal.Fact<>("order_no");

    private record Ringing(
            MerchantId merchant,
            @Nullable String terminal,
            long amount,
            @Nullable String payerRef) {}

    private static final Bulk<Ringing> OPEN = Bulk.of(Ringing.class)
            .bigint("merchant_id", Ringing::merchant)
            .text("terminal", Ringing::terminal)
            .bigint("amount", Ringing::amount)
            .text("payer_ref", Ringing::payerRef)
            .sql("""
                    WITH r AS (SELECT * FROM :rows)
                    SELECT r.*, p.order_no FROM r JOIN payment p
                        ON p.merchant_id = r.merchant_id AND p.open_terminal = r.terminal AND p.amount = r.amount
                    UNION ALL
                    SELECT r.*, p.order_no FROM r JOIN payment p ON p.merchant_id = r.merchant_id AND p.open_payer_ref = r.payer_ref""");

    private final Database database;
    private final Lookup<Ringing, String> open;

    public Duplicates(Database database) {
        this.database = database;
        open = new Lookup<>(
                database,
                OPEN,
                row -> new Ringing(
                        row.merchant(), row.textOrNull("terminal"), row.number("amount"), row.textOrNull("payer_ref")),
                row -> row.text("order_no"));
    }

    /**
     * Starts looking for another sale that is open for the same payer, or for the same terminal and amount. Running the
     * result refuses this one if there is any.
     */
    Runnable checkForOpenSale(PaymentId id, Sale sale) {
        Sale.Origin origin = sale.origin();
        if (origin.anotherSale() || (origin.terminal() == null && origin.payerRef() == null)) {
            return () -> {};
        }

        Supplier<List<String>> others = open.ask(
                new Ringing(id.merchant(), origin.terminal(), sale.amount().minor(), origin.payerRef()));
        return () -> refuseAnyBut(id.orderNo(), others.get());
    }

    private static void refuseAnyBut(OrderNo own, List<String> open) {
        for (String other : open) {
            if (!other.equals(own.value())) {
                String message = "Payment " + other + " looks like the same sale and is still open. "
                        + "Wait for it, close it, or send another_sale: true if this is a different one.";
                throw SALE_OPEN.refuse(message).with(OTHER, other);
            }
        }
    }

    /** The order that a used code was sent for. */
    String orderOf(MerchantId merchant, InstructionRequest.Scan scan) {
        return database.with(handle -> handle.select(
                        "SELECT reference FROM instruction WHERE merchant_id = ? AND pay_code_hash = ?::uuid",
                        merchant.value(),
                        scan.payCodeHash())
                .mapTo(String.class)
                .one());
    }

    Refusal payCodeUsed(MerchantId merchant, InstructionRequest.Scan scan) {
        String other = orderOf(merchant, scan);
        String message = "This pay_code was already sent for payment " + other + ". Look at that payment first.";
        return PAY_CODE_USED.refuse("pay_code", message).with(OTHER, other);
    }
}
