package dev.payonce.gateway.app.cli;

import dev.payonce.gateway.operations.audit.Audit;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(name = "audit", description = "Checks the promises over the stored data. Exits 0 only if all hold.")
final class AuditCommand implements Callable<Integer> {
    private record Line(boolean holds, long violations, String check, List<String> examples) {}

    @Mixin
    private Location location;

    @Mixin
    private Output output;

    @Override
    public Integer call() throws IOException {
        try (var lifetime = new Lifetime()) {
            Installation installation =
                    Installation.open(lifetime, location.orDemo().settings());
            List<Line> lines = new Audit(installation.database())
                    .run().stream()
                            .map(found -> new Line(found.holds(), found.violations(), found.check(), found.examples()))
                            .toList();
            output.many(lines);
            return lines.stream().allMatch(Line::holds) ? ExitCode.OK : ExitCode.SOFTWARE;
        }
    }
}
