package dev.payonce.drill.bench;

import static java.util.Objects.requireNonNull;

import dev.payonce.drill.bench.Bench.Phase;
import dev.payonce.drill.bench.Meter.Cpu;
import dev.payonce.drill.rig.Trade.Calls;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One scenario's result. CPU is per operation.
 *
 * @param signatures gateway plus database CPU, as a multiple of one signature's
 * @param signedCalls provider calls per operation; null where the operation needs no provider
 * @param compilerShare the part of the gateway's CPU that the JIT still took
 * @param shed the requests that got 429 or 503 and were sent again
 */
record Figures(
        String scenario,
        int connections,
        int operations,
        double perSecond,
        double p50Ms,
        double p99Ms,
        double gatewayCpuMs,
        double databaseCpuMs,
        double signatures,
        @Nullable Double signedCalls,
        @Nullable Double perCallVsWechat,
        long warmUpSeconds,
        double compilerShare,
        long shed) {

    /** {@code calls} is by order number, and {@code headline} is the WeChat Pay phase if it ran. */
    static Figures of(Phase phase, @Nullable Phase headline, double signatureMs, Map<String, Calls> calls) {
        long[] latencies = phase.round().takeLatenciesNanos();
        double operations = latencies.length;
        Cpu cpu = phase.cpu();
        long signedCalls = signedCalls(phase, calls);
        return new Figures(
                phase.scenario().name(),
                phase.scenario().connections(),
                latencies.length,
                operations * 1e9 / phase.elapsed().toNanos(),
                percentileMs(latencies, 0.50),
                percentileMs(latencies, 0.99),
                cpu.gatewayMs() / operations,
                cpu.databaseMs() / operations,
                cpuMs(phase) / operations / signatureMs,
                signedCalls == 0 ? null : signedCalls / operations,
                signedCalls == 0 || headline == null
                        ? null
                        : (cpuMs(phase) / signedCalls) / (cpuMs(headline) / signedCalls(headline, calls)),
                phase.warmUp().toSeconds(),
                cpu.compilerShare(),
                phase.round().shed.sum());
    }

    private static double cpuMs(Phase phase) {
        return (double) phase.cpu().gatewayMs() + phase.cpu().databaseMs();
    }

    /** An order is paid in one round and refunded in at most one, so its calls have no other owner. */
    private static long signedCalls(Phase phase, Map<String, Calls> calls) {
        Round round = phase.round();
        return round.paid.stream()
                        .mapToLong(order ->
                                requireNonNull(calls.get(order.orderNo())).forPayment())
                        .sum()
                + round.refunded.stream()
                        .mapToLong(refund ->
                                requireNonNull(calls.get(refund.orderNo())).forRefunds())
                        .sum();
    }

    static double percentileMs(long[] sortedNanos, double share) {
        return sortedNanos[(int) Math.ceil(share * sortedNanos.length) - 1] / 1e6;
    }
}
