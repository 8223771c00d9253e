package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionTable;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Lookup;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.OrderNo;
import dev.payonce.gateway.infra.value.Refusal;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How payments are stored. Concurrent reads share a statement. */
public final class PaymentTable {
    /** The start of the unique keys that keep one sale from being open under two numbers. */
    static final String OPEN_SALE_KEY = "payment_open_sale";

    private static final Bulk.Columns<Payment> KEY = Bulk.of(Payment.class)
            .bigint("merchant_id", p -> p.id().merchant())
            .text("order_no", p -> p.id().orderNo());
    private static final String BY_KEY = " FROM :rows WHERE p.merchant_id = r.merchant_id AND p.order_no = r.order_no";

    private static final Bulk.Columns<Payment> CHANGING = KEY.with("version", "int", Payment::version)
            .text("status", Payment::status)
            .with("closing", "boolean", Payment::closing)
            .time(
                    "paid_at",
                    p -> p.paidAttempt().map(paid -> paid.progress().since()).orElse(null))
            .text(
                    "open_terminal",
                    p -> p.status() == Status.ACCEPTED ? p.sale().origin().terminal() : null)
            .text(
                    "open_payer_ref",
                    p -> p.status() == Status.ACCEPTED ? p.sale().origin().payerRef() : null)
            .text("sale_tag", p -> p.sale().origin().anotherSale() ? p.id().orderNo() : "");

    private static final Bulk<Payment> INSERT = CHANGING.bigint(
                    "amount", p -> p.sale().amount().minor())
            .text("currency", p -> p.sale().amount().currency())
            .bigint("due", p -> p.sale().due().minor())
            .text("due_currency", p -> p.sale().due().currency())
            .text("extras", p -> p.sale().extras().byName())
            .text("subject", p -> p.sale().subject())
            .text("store", p -> p.sale().origin().store())
            .text("terminal", p -> p.sale().origin().terminal())
            .text("payer_ref", p -> p.sale().origin().payerRef())
            .text("metadata", p -> p.sale().details().metadata())
            .with("checkout", "boolean", p -> p.sale().checkout() != null)
            .text(
                    "return_url",
                    p -> p.sale().checkout() == null
                            ? null
                            : p.sale().checkout().returnUrl())
            .time("accepted_at", p -> p.times().acceptedAt())
            .time("expires_at", p -> p.times().expiresAt())
            .insertInto("payment", "ON CONFLICT (merchant_id, order_no) DO NOTHING RETURNING merchant_id, order_no");

    private static final Bulk<Payment> UPDATE = CHANGING.sql("""
            UPDATE payment p SET version = r.version, status = r.status, closing = r.closing, paid_at = r.paid_at,
                open_terminal = r.open_terminal, open_payer_ref = r.open_payer_ref, sale_tag = r.sale_tag
            FROM :rows WHERE p.merchant_id = r.merchant_id AND p.order_no = r.order_no AND p.version = r.version - 1
            RETURNING p.merchant_id, p.order_no""");

    /** For a change that the payment's version already guards. */
    static final Bulk<Payment> UPDATE_EXTRAS =
            KEY.text("extras", p -> p.sale().extras().byName()).sql("UPDATE payment p SET extras = r.extras" + BY_KEY);

    // From the attempt to its item, that item's lot, and the settlement that pays it. These tables can grow by a whole
    // day in one commit. Nested, each lookup goes by its key whatever they held when the plan was made.
    private static final String SETTLED_AT = """
            CASE WHEN p.paid_at IS NOT NULL THEN (
                SELECT (
                    SELECT (
                        SELECT greatest(s.settled_at, p.paid_at) FROM settlement s
                        WHERE s.merchant_id = l.merchant_id AND s.id = l.paid_by AND s.settled_at IS NOT NULL)
                    FROM settlement_lot l WHERE l.merchant_id = item.merchant_id
                        AND (l.lot, l.currency, l.arrangement) = (item.lot, item.currency, item.arrangement))
                FROM settlement_item item WHERE item.merchant_id = i.merchant_id AND item.source = i.no AND item.kind = 'payment') END""";

    // It can be 12 KB, and a payment can have 70 instructions, so only the first one's row has it.
    private static final String METADATA = """
            CASE WHEN p.metadata IS NOT NULL AND (i.no IS NULL OR i.no = (
                SELECT min(e.no || '') FROM instruction e WHERE e.merchant_id = p.merchant_id AND e.reference = p.order_no))
            THEN p.metadata END""";

    private static final Bulk<PaymentId> SELECT = Bulk.of(PaymentId.class)
            .bigint("merchant_id", PaymentId::merchant)
            .text("order_no", PaymentId::orderNo)
            .sql("""
                    SELECT p.merchant_id, p.order_no, p.version, p.status, p.closing, p.amount, p.currency, p.due, p.due_currency,
                        p.extras, p.subject, p.store, p.terminal, p.payer_ref, p.checkout, p.return_url, p.accepted_at,
                        p.expires_at, p.sale_tag, %s AS metadata, %s, %s AS settled_at FROM :rows JOIN payment p USING (merchant_id, order_no)
                    LEFT JOIN instruction i ON i.merchant_id = p.merchant_id AND i.reference = p.order_no""".formatted(METADATA, InstructionTable.COLUMNS, SETTLED_AT));

    /** Each row is the payment with one of its instructions. Only the paid attempt's row can say that it is settled. */
    private final Lookup<PaymentId, Payment> rows;

    public PaymentTable(Database database) {
        rows = new Lookup<>(database, SELECT, PaymentTable::readId, PaymentTable::read);
    }

    /**
     * Sets an extension's boolean column, for SQL that selects by it. The extension adds it to the change that records
     * the payment, so other payments write nothing for it.
     */
    public static Bulk<Payment> marking(String column) {
        return KEY.sql("UPDATE payment p SET " + column + " = true" + BY_KEY);
    }

    /** A change that happens only if this is the payment's next version. */
    static Change guard(Payment next) {
        return Change.guardedBy(next.version() == 1 ? INSERT : UPDATE, next);
    }

    public Optional<Payment> find(PaymentId id) {
        return merge(rows.rows(id));
    }

    public Payment get(PaymentId id) {
        return find(id).orElseThrow(() -> Refusal.notFound("payment with that order_no"));
    }

    public List<Payment> getAll(List<PaymentId> ids) {
        return rows.rows(ids).stream().flatMap(each -> merge(each).stream()).toList();
    }

    private static Optional<Payment> merge(List<Payment> rows) {
        if (rows.size() <= 1) {
            return rows.stream().findFirst();
        }
        // Only one attempt is ever open, and it is the newest whatever the nodes' clocks say.
        List<Instruction> instructions = rows.stream()
                .map(row -> row.instructions().getFirst())
                .sorted(Comparator.comparing((Instruction each) ->
                                each.isCharge() && each.state().isOpen())
                        .thenComparing(Instruction::recordedAt)
                        .thenComparing(each -> each.no().value()))
                .toList();
        Payment p = rowWith(rows, row -> row.sale().details().metadata());
        Payment.Times times = rowWith(rows, row -> row.times().settledAt()).times();
        return Optional.of(new Payment(p.id(), p.version(), p.status(), p.closing(), p.sale(), times, instructions));
    }

    private static Payment rowWith(List<Payment> rows, Function<Payment, @Nullable Object> column) {
        return rows.stream()
                .filter(row -> column.apply(row) != null)
                .findFirst()
                .orElseGet(rows::getFirst);
    }

    static PaymentId readId(Row row) throws SQLException {
        return new PaymentId(row.merchant(), new OrderNo(row.text("order_no")));
    }

    private static Payment read(Row row) throws SQLException {
        var origin = new Sale.Origin(
                row.textOrNull("store"),
                row.textOrNull("terminal"),
                row.textOrNull("payer_ref"),
                !row.text("sale_tag").isEmpty());
        var sale = new Sale(
                row.money("amount"),
                row.money("due", "due_currency"),
                new Sale.Details(row.text("subject"), row.textOrNull("metadata")),
                origin,
                row.flag("checkout") ? new Sale.Checkout(row.textOrNull("return_url")) : null,
                Extras.read(row.textOrNull("extras")));
        return new Payment(
                readId(row),
                (int) row.number("version"),
                row.constant("status", Status.class),
                row.flag("closing"),
                sale,
                new Payment.Times(row.time("accepted_at"), row.time("expires_at"), row.timeOrNull("settled_at")),
                row.textOrNull("no") == null ? List.of() : List.of(InstructionTable.read(row)));
    }
}
