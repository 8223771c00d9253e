package dev.payonce.gateway.core.degradation;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.infra.value.Names;
import java.util.List;
import java.util.Optional;

/** Decides the controller's next step from all the nodes' readings. Pure. */
final class ControlRules {
    /** The level, whether a person set it, and how long ago. */
    record Standing(Level level, boolean byPerson, long ageSeconds) {
        /** A person's level stands until a person changes it. Level 0 is how they hand it back. */
        boolean held() {
            return byPerson && level != Level.NORMAL;
        }
    }

    record Move(Level to, String reason) {}

    private ControlRules() {}

    static Optional<Move> decide(Standing standing, List<LoadReading> nodes, Thresholds limits) {
        if (standing.held() || nodes.isEmpty()) {
            return Optional.empty();
        }
        return climb(standing, nodes, limits).or(() -> descend(standing, nodes, limits));
    }

    /** One sick node among healthy ones is for the load balancer to deal with, so half of them must agree. */
    private static Optional<Move> climb(Standing standing, List<LoadReading> nodes, Thresholds limits) {
        int seconds = standing.level() == Level.QUEUE ? limits.closeSeconds() : limits.climbSeconds();
        List<LoadReading> pushing = nodes.stream()
                .filter(node -> node.pushingSeconds() >= seconds)
                // A person who went back to 0 under this very strain has overruled it.
                .filter(node -> !standing.byPerson() || node.pushingSeconds() < standing.ageSeconds())
                .toList();
        if (standing.level() == Level.CLOSED || standing.ageSeconds() < seconds || pushing.size() * 2 < nodes.size()) {
            return Optional.empty();
        }
        LoadReading first = pushing.getFirst();
        String reason = "%s on %d of %d nodes for %d s. On %s, %s"
                .formatted(
                        Names.of(requireNonNull(first.strain())),
                        pushing.size(),
                        nodes.size(),
                        first.pushingSeconds(),
                        first.node(),
                        first.pressure().describe());
        return Optional.of(new Move(Level.of(standing.level().number() + 1L), reason));
    }

    private static Optional<Move> descend(Standing standing, List<LoadReading> nodes, Thresholds limits) {
        if (standing.level() == Level.NORMAL
                || standing.ageSeconds() < limits.calmSeconds()
                || nodes.stream().anyMatch(node -> node.calmSeconds() < limits.calmSeconds())) {
            return Optional.empty();
        }
        String reason = "calm on every node for " + limits.calmSeconds() + " s";
        return Optional.of(new Move(Level.of(standing.level().number() - 1L), reason));
    }
}
