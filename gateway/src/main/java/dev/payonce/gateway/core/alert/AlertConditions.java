package dev.payonce.gateway.core.alert;

import dev.payonce.gateway.core.alert.Alert.Kind;
import dev.payonce.gateway.core.change.Switch;
import java.util.List;
import java.util.Map;

/** What the {@link AlertMonitor} looks for in the stored data, and how it knows that a cause is gone. */
final class AlertConditions {
    /** {@code sql} takes {@code :now} and {@code :limit}, and gives a merchant, a subject and a detail. */
    record Condition(Kind kind, Switch<Long> limit, String sql) {}

    // A shown QR code is waiting for its payer, and a refund or payout that the provider has taken is only slow.
    private static final String UNKNOWN = """
            SELECT merchant_id, provider || '/' || payee, format('Outcomes unknown for over %s s: %s. The oldest is %s.',
                :limit, count(*), (array_agg(reference ORDER BY recorded_at))[1])
            FROM open_instruction i
            WHERE CASE WHEN ask = 'pay_code' THEN recorded_at ELSE since END < :now - make_interval(secs => :limit)
              AND (ask = 'pay_code' OR state <> 'open' OR kind <> 'charge' AND coalesce((
                SELECT outcome LIKE 'unknown%' OR outcome LIKE 'not_sent%' FROM evidence e
                WHERE e.merchant_id = i.merchant_id AND e.reference = i.reference AND e.instruction_no = i.no
                ORDER BY e.id DESC LIMIT 1), true))
            GROUP BY 1, 2""";

    private static final String AGEING = """
            SELECT merchant_id, 'discrepancies',
                format('Discrepancies open for over %s h: %s. The oldest is number %s.', :limit, count(*), min(id))
            FROM discrepancy_status WHERE status = 'open' AND opened_at < :now - make_interval(secs => :limit * 3600)
            GROUP BY 1""";

    private static final String OFFLINE_DEBTS = """
            SELECT merchant_id, 'offline_debts', format('Debts open for over %s h: %s. The oldest is for IOU %s.',
                :limit, count(*), (array_agg(order_no ORDER BY serial))[1])
            FROM offline_debt WHERE status = 'open' AND recorded_at < :now - make_interval(secs => :limit * 3600)
            GROUP BY 1""";

    // A delivery's job ends with the time at which it was queued.
    private static final String BACKLOG = """
            SELECT merchant_id, lane, format('Events waiting: %s, the oldest for over %s s.', count(*), :limit)
            FROM due_work WHERE subject LIKE 'webhook/%' GROUP BY 1, 2
            HAVING to_timestamp(min(split_part(subject, '/', -1)::bigint) / 1000) < :now - make_interval(secs => :limit)""";

    // The subject changes with the certificate, and again in its last week, so an acknowledgement does not last for
    // ever.
    private static final String CERTIFICATE = """
            SELECT merchant_id, concat_ws('/', provider, name, certificate,
                    CASE WHEN certificate_expires_at < :now + interval '7 days' THEN 'last_week' END),
                to_char(certificate_expires_at AT TIME ZONE 'UTC', '"It is valid until" YYYY-MM-DD HH24:MI "UTC."')
            FROM channel WHERE enabled AND certificate_expires_at < :now + make_interval(secs => :limit * 86400)""";

    private static final String EXPIRY = """
            SELECT merchant_id, rule, format('Change %s has expired, and taking it back is being refused.', version)
            FROM rule_state WHERE revert_at < :now - make_interval(secs => :limit)""";

    private static final String DESTINATION = """
            SELECT 0, name, last_error FROM alert_destination d
            WHERE failures > 0 AND EXISTS (
                SELECT FROM alert_notice WHERE destination_id = d.id AND at < :now - make_interval(secs => :limit))""";

    private static final long DAY_SECONDS = 86_400;

    static final Switch<Long> CERTIFICATE_DAYS =
            Switch.whole("alert_certificate_days", 30, 1, 365, "How many days before a certificate expires to alert.");

    private static final Switch<Long> BACKLOG_SECONDS = Switch.whole(
            "alert_backlog_seconds", 600, 1, DAY_SECONDS, "How long a webhook, an alert or an expiry may be held up.");

    static final List<Condition> CONDITIONS = List.of(
            new Condition(
                    Kind.UNKNOWN_TOO_LONG,
                    Switch.whole("alert_unknown_seconds", 300, 1, DAY_SECONDS, "How long an outcome may be unknown."),
                    UNKNOWN),
            new Condition(
                    Kind.DISCREPANCY_AGEING,
                    Switch.whole("alert_discrepancy_hours", 48, 1, 24 * 90, "How long a discrepancy may be open."),
                    AGEING),
            new Condition(
                    Kind.OFFLINE_DEBT_AGEING,
                    Switch.whole("alert_offline_debt_hours", 24, 0, 24 * 90, "How long an offline debt may be open."),
                    OFFLINE_DEBTS),
            new Condition(Kind.WEBHOOK_BACKLOG, BACKLOG_SECONDS, BACKLOG),
            new Condition(Kind.CERTIFICATE_EXPIRING, CERTIFICATE_DAYS, CERTIFICATE),
            new Condition(Kind.EXPIRY_STUCK, BACKLOG_SECONDS, EXPIRY),
            new Condition(Kind.DESTINATION_FAILING, BACKLOG_SECONDS, DESTINATION));

    private static final String INSTRUCTION =
            "EXISTS (SELECT FROM instruction WHERE merchant_id = a.merchant_id AND no = split_part(a.subject, '/', -1) AND ";
    private static final String OVER = INSTRUCTION + "state NOT IN ('open', 'closing', 'reversing'))";

    /** Each is true of an alert {@code a} whose cause is gone. A kind that is not here waits for a person. */
    static final Map<Kind, String> GONE = Map.ofEntries(
            Map.entry(Kind.OVERDUE, INSTRUCTION + "next_step IS NULL)"),
            Map.entry(Kind.REVERSAL_FAILED, OVER),
            Map.entry(
                    Kind.REVIEW_WAITING,
                    "EXISTS (SELECT FROM review WHERE merchant_id = a.merchant_id AND id = a.subject AND status <> 'pending')"),
            Map.entry(
                    Kind.RESTORED, "NOT EXISTS (SELECT 1 FROM switch WHERE name = 'restore_hold' AND value = 'true')"),
            Map.entry(Kind.REFUND_STUCK, OVER),
            Map.entry(Kind.PAYOUT_STUCK, OVER),
            // A return that had failed can still be paid late, and then nobody must repay it by hand.
            Map.entry(Kind.RETURN_FAILED, """
                    EXISTS (SELECT FROM instruction WHERE merchant_id = a.merchant_id AND reference = split_part(a.subject, '/', 1)
                        AND kind = 'return' AND substr(no, 2) = substr(split_part(a.subject, '/', -1), 2) AND state = 'succeeded')"""),
            Map.entry(Kind.DISCREPANCY, """
                    EXISTS (SELECT FROM discrepancy_status d WHERE d.merchant_id = a.merchant_id AND d.kind = 'message'
                        AND d.number = split_part(a.subject, '/', -1) AND d.opened_at = a.raised_at AND d.status <> 'open')"""),
            Map.entry(Kind.BILL_DIFFERS, """
                    NOT EXISTS (SELECT FROM discrepancy_status d WHERE d.merchant_id = a.merchant_id AND d.status = 'open'
                        AND ('bill/' || d.bill_id = a.subject OR d.in_transit))"""),
            // A day has a trade bill and may have a fund statement. It is asked for until it has all that it can.
            Map.entry(Kind.BILL_MISSING, """
                    (SELECT count(DISTINCT kind) FROM bill b WHERE b.merchant_id = a.merchant_id
                        AND concat_ws('/', b.provider, b.payee, b.date) = a.subject)
                    > (EXISTS (SELECT FROM due_work w WHERE w.merchant_id = a.merchant_id
                        AND starts_with(w.subject, 'bill/' || a.subject))
                        AND split_part(a.subject, '/', 1) = ANY (:with_fund_statement))::int"""),
            Map.entry(Kind.WEBHOOK_ABANDONED, """
                    EXISTS (SELECT FROM delivery WHERE merchant_id = a.merchant_id AND delivered
                        AND event_id = split_part(a.subject, '/', 1) AND endpoint_id = split_part(a.subject, '/', 2))"""),
            Map.entry(Kind.SETTLEMENT_FAILED, """
                    EXISTS (SELECT FROM settlement s JOIN settlement next USING (merchant_id)
                        WHERE merchant_id = a.merchant_id AND s.id = a.subject AND next.id = s.carried_to)"""),
            Map.entry(Kind.MONEY_IN_CLOSED_ACCOUNT, """
                    EXISTS (SELECT FROM account WHERE merchant_id = a.merchant_id
                        AND account_no = split_part(a.subject, '/', 2) AND paid_in = paid_out)"""));

    private AlertConditions() {}
}
