package dev.payonce.gateway.core.instruction;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Lookup;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.Fund;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Names;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Currency;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How instructions are stored. */
public final class InstructionTable {
    /** The unique key that keeps one pay code to one charge. */
    public static final String PAY_CODE_KEY = "instruction_pay_code";

    /** What {@link #read} needs of the table aliased {@code i}. */
    public static final String COLUMNS = """
            i.no, i.reference, i.ask, i.pay_code_hash, i.expires_at AS order_expires_at, i.charge_no, i.refund_no,
            i.details, i.amount AS instruction_amount, i.currency AS instruction_currency, i.channel_id, i.provider,
            i.payee, i.recorded_at, i.state, i.since, i.next_step, i.next_at, i.charged, i.provider_ref, i.reason, i.action, i.funding""";

    private static final Bulk.Columns<Instruction> CHANGING = Bulk.of(Instruction.class)
            .bigint("merchant_id", i -> i.no().merchant())
            .text("no", Instruction::no)
            .bigint("channel_id", i -> i.route().channel())
            .text("payee", i -> i.route().payee())
            .text("state", Instruction::state)
            .time("since", i -> i.progress().since())
            .text(
                    "next_step",
                    i -> i.progress().nextAction() == null
                            ? null
                            : i.progress().nextAction().step())
            .time(
                    "next_at",
                    i -> i.progress().nextAction() == null
                            ? null
                            : i.progress().nextAction().at())
            .with("charged", "boolean", i -> i.progress().charged())
            .text("provider_ref", i -> i.progress().providerRef())
            .text("reason", i -> i.progress().reason())
            .text("action", i -> i.progress().action())
            .text("funding", i -> Fund.write(i.progress().funding()));

    static final Bulk<Instruction> INSERT = CHANGING.text("reference", Instruction::reference)
            .text("kind", Instruction::kind)
            .text("ask", i -> nameOf(i.request()))
            .with(
                    "pay_code_hash",
                    "uuid",
                    i -> i.request() instanceof InstructionRequest.Scan scan ? scan.payCodeHash() : null)
            .time("expires_at", i -> i.request() instanceof InstructionRequest.Order order ? order.expiresAt() : null)
            .text("charge_no", i -> i.request() instanceof InstructionRequest.Refund refund ? refund.charge() : null)
            .text("refund_no", i -> i.request() instanceof InstructionRequest.Refund refund ? refund.refundNo() : null)
            .text("details", i -> details(i.request()))
            .bigint("amount", i -> i.amount().minor())
            .text("currency", i -> i.amount().currency())
            .text("provider", i -> i.route().provider())
            .time("recorded_at", Instruction::recordedAt)
            .insertInto("instruction");

    static final Bulk<Instruction> UPDATE = CHANGING.sql("""
                    UPDATE instruction i SET channel_id = r.channel_id, payee = r.payee, state = r.state,
                        since = r.since, next_step = r.next_step, next_at = r.next_at, charged = r.charged,
                        provider_ref = r.provider_ref, reason = r.reason, action = r.action,
                funding = coalesce(r.funding, i.funding)
                    FROM :rows WHERE i.merchant_id = r.merchant_id AND i.no = r.no""");

    private InstructionTable() {}

    /** What an instruction was issued for: its kind, and the business number. */
    public record Purpose(InstructionKind kind, String reference) {
        public static Purpose read(Row row) throws SQLException {
            return new Purpose(row.constant("kind", InstructionKind.class), row.text("reference"));
        }
    }

    public static Lookup<InstructionNo, Purpose> purposes(Database database) {
        Bulk<InstructionNo> query = Bulk.of(InstructionNo.class)
                .bigint("merchant_id", InstructionNo::merchant)
                .text("no", no -> no)
                .sql("SELECT no, kind, reference FROM :rows JOIN instruction USING (merchant_id, no)");
        return new Lookup<>(database, query, row -> new InstructionNo(row.text("no")), Purpose::read);
    }

    /** A request's name, in the column {@code ask} and in the API: {@code pay_code}, {@code refund}, {@code payout},
     * {@code transfer}, or an order's flow. */
    public static String nameOf(InstructionRequest request) {
        return switch (request) {
            case InstructionRequest.Scan _ -> "pay_code";
            case InstructionRequest.Order order -> Names.of(order.flow());
            case InstructionRequest.Refund _ -> "refund";
            case InstructionRequest.Payout _ -> "payout";
            case InstructionRequest.Transfer _ -> "transfer";
        };
    }

    public static Instruction read(Row row) throws SQLException {
        Instant nextAt = row.timeOrNull("next_at");
        var progress = new Progress(
                row.constant("state", State.class),
                row.time("since"),
                nextAt == null ? null : new NextAction(row.constant("next_step", NextAction.Step.class), nextAt),
                row.flag("charged"),
                row.textOrNull("provider_ref"),
                row.textOrNull("reason"),
                row.strings("action"),
                Fund.read(row.textOrNull("funding")));
        return new Instruction(
                new InstructionNo(row.text("no")),
                row.text("reference"),
                readRequest(row),
                row.money("instruction_amount", "instruction_currency"),
                new Route(row.number("channel_id"), Provider.named(row.text("provider")), row.text("payee")),
                row.time("recorded_at"),
                progress);
    }

    private static InstructionRequest readRequest(Row row) throws SQLException {
        Map<String, String> details = row.strings("details");
        return switch (row.text("ask")) {
            case "pay_code" ->
                new InstructionRequest.Scan(row.text("pay_code_hash").replace("-", ""));
            case "refund" ->
                new InstructionRequest.Refund(
                        new InstructionNo(row.text("charge_no")),
                        row.textOrNull("refund_no"),
                        details.get("reason"),
                        readOfPrice(details));
            case "payout" ->
                new InstructionRequest.Payout(
                        new MerchantId(Long.parseLong(requireNonNull(details.get("through")))),
                        Duration.parse(requireNonNull(details.get("bounce_window"))));
            case "transfer" ->
                new InstructionRequest.Transfer(
                        requireNonNull(details.get("from_account")),
                        requireNonNull(details.get("to_account")),
                        details.get("remark"));
            default ->
                new InstructionRequest.Order(
                        row.constant("ask", Flow.class),
                        row.time("order_expires_at"),
                        new InstructionRequest.Payer(
                                details.get("payer_id"), details.get("payer_ip"), details.get("return_url")));
        };
    }

    private static @Nullable Money readOfPrice(Map<String, String> details) {
        String minor = details.get("of_price");
        return minor == null
                ? null
                : new Money(Long.parseLong(minor), Currency.getInstance(details.get("price_currency")));
    }

    private static Map<String, @Nullable String> details(InstructionRequest request) {
        var details = new HashMap<String, @Nullable String>();
        switch (request) {
            case InstructionRequest.Scan _ -> {}
            case InstructionRequest.Refund refund -> {
                details.put("reason", refund.reason());
                if (refund.ofPrice() != null) {
                    details.put("of_price", Long.toString(refund.ofPrice().minor()));
                    details.put("price_currency", refund.ofPrice().currency().getCurrencyCode());
                }
            }
            case InstructionRequest.Payout payout -> {
                details.put("through", payout.through().toString());
                details.put("bounce_window", payout.bounceWindow().toString());
            }
            case InstructionRequest.Transfer transfer -> {
                details.put("from_account", transfer.fromAccount());
                details.put("to_account", transfer.toAccount());
                details.put("remark", transfer.remark());
            }
            case InstructionRequest.Order order -> {
                details.put("payer_id", order.payer().id());
                details.put("payer_ip", order.payer().ip());
                details.put("return_url", order.payer().returnUrl());
            }
        }
        details.values().removeIf(Objects::isNull);
        return details;
    }
}
