package dev.payonce.gateway.providers.channel;

import dev.payonce.gateway.core.instruction.Timing;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.connector.Limits;
import dev.payonce.gateway.providers.connector.Protocol;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A channel's timeouts and limits: the provider's defaults, with the operator's changes checked and laid over them.
 *
 * @param feeRateBp the provider's contracted fee, in hundredths of a percent; null if bills are not held to one
 */
public record Tuning(Timing timing, Limits limits, @Nullable Integer feeRateBp) {
    static Tuning of(Protocol protocol, Map<String, String> changes) {
        var left = new HashMap<>(changes);
        Timing timing = protocol.timing();
        Limits limits = protocol.limits();
        var tuning = new Tuning(
                new Timing(
                        millis(left, "hard_limit_ms", timing.hardLimit()),
                        millis(left, "first_look_ms", timing.firstQuery()),
                        millis(left, "poll_ms", timing.poll()),
                        millis(left, "reverse_not_before_ms", timing.reverseNotBefore()),
                        millis(left, "reverse_after_ms", timing.reverseAfter()),
                        millis(left, "give_up_after_ms", timing.giveUpAfter()),
                        millis(left, "linger_ms", timing.linger())),
                new Limits(
                        number(left, "in_flight", limits.inFlight()),
                        number(left, "pay_codes_per_second", limits.payCodesPerSecond()),
                        number(left, "orders_per_second", limits.ordersPerSecond()),
                        number(left, "refunds_per_second", limits.refundsPerSecond())),
                left.containsKey("fee_rate_bp") ? number(left, "fee_rate_bp", 0) : null);
        if (!left.isEmpty()) {
            throw Refusal.invalid(left.keySet().iterator().next(), "is not a timeout or a limit of a channel");
        }
        if (tuning.limits().inFlight() == 0) {
            throw Refusal.invalid("in_flight", "must be at least 1");
        }
        if (tuning.feeRateBp() != null && tuning.feeRateBp() > 10_000) {
            throw Refusal.invalid("fee_rate_bp", "must be at most 10000, which is 100%");
        }
        return tuning;
    }

    public static Tuning defaults(Protocol protocol) {
        return of(protocol, Map.of());
    }

    /** Every timeout and limit in force, by the name that changes it. */
    public Map<String, Long> table() {
        var table = new LinkedHashMap<String, Long>();
        table.put("hard_limit_ms", timing.hardLimit().toMillis());
        table.put("first_look_ms", timing.firstQuery().toMillis());
        table.put("poll_ms", timing.poll().toMillis());
        table.put("reverse_not_before_ms", timing.reverseNotBefore().toMillis());
        table.put("reverse_after_ms", timing.reverseAfter().toMillis());
        table.put("give_up_after_ms", timing.giveUpAfter().toMillis());
        table.put("linger_ms", timing.linger().toMillis());
        table.put("in_flight", (long) limits.inFlight());
        table.put("pay_codes_per_second", (long) limits.payCodesPerSecond());
        table.put("orders_per_second", (long) limits.ordersPerSecond());
        table.put("refunds_per_second", (long) limits.refundsPerSecond());
        return table;
    }

    private static Duration millis(Map<String, String> left, String name, Duration otherwise) {
        return Duration.ofMillis(number(left, name, Math.toIntExact(otherwise.toMillis())));
    }

    private static int number(Map<String, String> left, String name, int otherwise) {
        String text = left.remove(name);
        if (text != null && !text.matches("[0-9]{1,9}")) {
            throw Refusal.invalid(name, "must be a whole number");
        }
        return text == null ? otherwise : Integer.parseInt(text);
    }
}
