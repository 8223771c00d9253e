package dev.payonce.gateway.operations.handover;

import dev.payonce.gateway.core.alert.AlertView;
import dev.payonce.gateway.core.alert.Alerts;
import dev.payonce.gateway.core.change.ChangeEntry;
import dev.payonce.gateway.core.change.ChangeLog;
import dev.payonce.gateway.core.change.SwitchView;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.operations.console.Totals;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * What the next person needs to know. Lists hold the newest 200, and their counts are whole.
 *
 * @param from When the last signed handover was prepared. Null before the first.
 * @param to When the shift was read.
 * @param changes The rule changes of the shift.
 * @param switches The switches that are off their normal value.
 * @param expiring The changes that are yet to be taken back by themselves.
 * @param disabledChannels The channels that are switched off.
 * @param alerts The alerts that are not resolved.
 * @param openMoney The money that has not reached its end, by kind and currency.
 * @param figures The outcomes of the shift.
 */
public record Shift(
        @Nullable Instant from,
        Instant to,
        RuleChanges changes,
        List<SwitchView> switches,
        List<ChangeEntry> expiring,
        List<DisabledChannel> disabledChannels,
        OpenAlerts alerts,
        List<OpenMoney> openMoney,
        Figures figures) {
    /** Lists are cut to the newest so many. Their counts are whole. */
    static final int MAX_LISTED = 200;

    /**
     * The rule changes since the last signed handover.
     *
     * @param count How many there are.
     * @param head The end of the record of changes, which the signature vouches for.
     * @param data The changes, newest first.
     */
    @SchemaName("")
    public record RuleChanges(long count, ChangeLog.Head head, List<ChangeEntry> data) {
        static RuleChanges after(Handle handle, long lastSeen) {
            ChangeLog.Head head = ChangeLog.head(handle);
            return new RuleChanges(
                    head.id() - lastSeen,
                    head,
                    ChangeLog.list(handle, ChangeLog.Filter.between(lastSeen, Long.MAX_VALUE), MAX_LISTED)
                            .data());
        }
    }

    /**
     * A channel that is switched off.
     *
     * @param merchant The merchant that the channel belongs to.
     * @param provider The provider that the channel reaches.
     * @param name The channel's name.
     */
    public record DisabledChannel(long merchant, Provider provider, String name) {
        static List<DisabledChannel> all(Handle handle) {
            return Select.on(
                            handle,
                            "SELECT merchant_id, provider, name FROM channel WHERE NOT enabled ORDER BY id DESC LIMIT ?",
                            MAX_LISTED)
                    .list(row -> new DisabledChannel(
                            row.number("merchant_id"), Provider.named(row.text("provider")), row.text("name")));
        }
    }

    /**
     * The alerts that are not resolved, whether or not someone has acknowledged them.
     *
     * @param count How many there are.
     * @param byKind How many there are of each kind.
     * @param data The alerts, newest first.
     */
    @SchemaName("")
    public record OpenAlerts(long count, Map<String, Long> byKind, List<AlertView> data) {
        static OpenAlerts all(Handle handle) {
            Map<String, Long> byKind = Alerts.unresolved(handle);
            return new OpenAlerts(
                    byKind.values().stream().mapToLong(Long::longValue).sum(),
                    byKind,
                    Alerts.list(handle, new Alerts.Filter(Alerts.StatusFilter.UNRESOLVED, null, null), null, MAX_LISTED)
                            .data());
        }
    }

    /**
     * Money of one kind and currency that has not reached its end.
     *
     * @param kind `payment_unknown`, `refund`, `return`, `payout`, `transfer`, `discrepancy`, `settlement_failed`, `settlement_payable` or `awaiting_payer`.
     * @param currency The ISO 4217 code of the amount.
     * @param count How many records there are.
     * @param amount Their sum, in minor units.
     * @param oldest When the oldest of them began.
     */
    public record OpenMoney(String kind, String currency, long count, long amount, Instant oldest) {
        static List<OpenMoney> all(Handle handle) {
            return handle.select("""
                            SELECT kind, currency, count(*), sum(amount) AS amount, min(since) AS oldest FROM (
                                SELECT CASE
                                        WHEN ask = 'pay_code' OR state <> 'open' THEN 'payment_unknown'
                                        WHEN kind = 'charge' THEN 'awaiting_payer'
                                        ELSE kind END,
                                    currency, amount, recorded_at FROM open_instruction
                                UNION ALL
                                SELECT 'discrepancy', currency, abs(difference), opened_at FROM discrepancy_status
                                WHERE status = 'open'
                                UNION ALL
                                SELECT 'settlement_' || status, currency, net, created_at FROM settlement
                                WHERE status IN ('failed', 'payable') AND carried_to IS NULL) open (kind, currency, amount, since)
                            GROUP BY 1, 2 ORDER BY kind = 'awaiting_payer', oldest""").map(Row.mapper(Row.into(OpenMoney.class))).list();
        }
    }

    /**
     * The outcomes since the last signed handover.
     *
     * @param countedTo Outcomes after this time are left to the next handover.
     * @param data One sum for each type of outcome and currency.
     */
    @SchemaName("")
    public record Figures(Instant countedTo, List<Figure> data) {
        /** Sums by day only grow, so what a shift did is their growth since the last reading. */
        static Figures between(List<Totals.Sum> before, Totals.Days now) {
            var figures = new TreeMap<String, Figure>();
            Stream.concat(
                            now.sums().stream().map(sum -> Figure.of(sum, 1)),
                            before.stream().map(sum -> Figure.of(sum, -1)))
                    .forEach(figure -> figures.merge(figure.type() + " " + figure.currency(), figure, Figure::plus));
            return new Figures(
                    now.countedTo(),
                    figures.values().stream()
                            .filter(figure -> figure.count() > 0)
                            .toList());
        }
    }

    /**
     * The outcomes of one type and currency.
     *
     * @param type The type of their event, such as `payment.paid`.
     * @param currency The ISO 4217 code of the amount.
     * @param count How many there were.
     * @param amount Their sum, in minor units.
     */
    @SchemaName("ShiftFigure")
    public record Figure(String type, String currency, long count, long amount) {
        private static Figure of(Totals.Sum sum, int sign) {
            return new Figure(sum.type(), sum.currency(), sign * sum.count(), sign * sum.amount());
        }

        private Figure plus(Figure other) {
            return new Figure(type, currency, count + other.count, amount + other.amount);
        }
    }
}
