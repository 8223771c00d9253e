package dev.payonce.gateway.core.degradation;

import dev.payonce.gateway.infra.schema.SchemaName;
import org.jspecify.annotations.Nullable;

/**
 * What one node tells the others each second.
 *
 * @param node The node's id, which it draws when it starts.
 * @param strain The worst thing that is wrong on the node. Null if nothing is.
 * @param pushingSeconds For how long it has called for a higher level.
 * @param calmSeconds For how long it has had no need of the present level.
 * @param pressure Its last second.
 */
@SchemaName("NodeReading")
record LoadReading(
        String node, LoadSample.@Nullable Strain strain, long pushingSeconds, long calmSeconds, LoadSample pressure) {
    static LoadReading first(String node) {
        return new LoadReading(node, null, 0, 0, new LoadSample(0, 0, 0, 0, 0, 0));
    }

    LoadReading next(LoadSample now, Level level, Thresholds limits) {
        LoadSample.Strain worst = now.strain(limits).orElse(null);
        boolean pushing = worst != null && !level.atLeast(worst.highest);
        return new LoadReading(
                node, worst, pushing ? pushingSeconds + 1 : 0, now.calm(limits, level) ? calmSeconds + 1 : 0, now);
    }
}
