package dev.payonce.drill.bench;

import dev.payonce.drill.rig.Deployment;
import dev.payonce.drill.rig.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code payonce bench}. It reports only on a run whose every operation was right. */
@Command(name = "bench", description = "Times a gateway and database of its own through the public API.")
public final class BenchCommand implements Callable<Integer> {
    private static final int USUAL_SECONDS = 8;
    private static final int USUAL_WARM_UP_SECONDS = 12;
    private static final int MAX_SECONDS = 120;
    private static final int MAX_SCALE = 10;
    private static final int MAX_FAULTS_SHOWN = 10;

    @Option(names = "--all", description = "Run every scenario, not only the headline ones.")
    private boolean all;

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "NAME",
            completionCandidates = Catalogue.class,
            description = "Run these scenarios, of: ${COMPLETION-CANDIDATES}.")
    private List<String> only = new ArrayList<>();

    @Option(
            names = "--abuse",
            split = ",",
            paramLabel = "NAME",
            completionCandidates = Abuse.Names.class,
            description = "Run only neighbours, with only these kinds of abuse, of: ${COMPLETION-CANDIDATES}.")
    private List<String> abuses = new ArrayList<>();

    @Option(
            names = "--scale",
            paramLabel = "X",
            defaultValue = "1",
            description = "Multiply every size by this. 0.01 makes a quick trial. Default: ${DEFAULT-VALUE}.")
    private double scale;

    @Option(
            names = "--seconds",
            paramLabel = "N",
            description = "How long to measure each load. Default: " + USUAL_SECONDS + ", or less at a small scale.")
    private @Nullable Integer seconds;

    @Option(
            names = "--warm-up",
            paramLabel = "N",
            description = "The most seconds that a load may warm up. The first starts cold, and may take "
                    + ClosedLoop.COLD_FACTOR + " times as long. Default: " + USUAL_WARM_UP_SECONDS
                    + ", or less at a small scale.")
    private @Nullable Integer warmUpSeconds;

    @Option(names = "--json", description = "Print the figures as JSON.")
    private boolean json;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException {
        require(scale > 0 && scale <= MAX_SCALE, "--scale must be above 0, and at most " + MAX_SCALE);
        var sizes = new Sizes(
                scale,
                length("--seconds", seconds, USUAL_SECONDS, 1),
                length("--warm-up", warmUpSeconds, USUAL_WARM_UP_SECONDS, 0));
        List<Catalogue.Entry> chosen = chosen();
        if (!Files.isDirectory(Meter.PROC)) {
            throw new IOException("the benchmark needs Linux, whose /proc it reads CPU time from");
        }
        try (var deployment = new Deployment();
                var bench = new Bench(deployment, sizes)) {
            return run(chosen, bench);
        }
    }

    private int run(List<Catalogue.Entry> chosen, Bench bench) throws IOException, InterruptedException {
        var rows = new ArrayList<Report.Row>();
        var faults = new ArrayList<String>();
        for (Catalogue.Entry entry : chosen) {
            bench.say("Scenario " + entry.name());
            try {
                bench.rest();
                for (Figure figure : entry.scenario().run(bench)) {
                    rows.add(Report.Row.of(entry.name(), figure, bench.sizes));
                    System.err.print("  unchecked: " + rows.getLast().text());
                }
            } catch (IOException e) {
                faults.add(entry.name() + ": " + e.getMessage());
                bench.say(faults.getLast());
            }
        }
        faults.addAll(bench.faults());
        if (!faults.isEmpty()) {
            bench.say("The run was wrong, so it has no figures. Faults: " + faults.size());
            faults.stream().limit(MAX_FAULTS_SHOWN).forEach(fault -> System.err.println("  " + fault));
            return ExitCode.SOFTWARE;
        }
        bench.say("Done");
        var report = new Report(Report.machineHere(), scale, bench.yardstick.reading(), rows, bench.journal.summary());
        System.out.print(json ? Json.MAPPER.writeValueAsString(report) + "\n" : report.text());
        return ExitCode.OK;
    }

    private List<Catalogue.Entry> chosen() {
        require(!all || only.isEmpty(), "give --all or --only, not both");
        if (!abuses.isEmpty()) {
            require(!all && only.isEmpty(), "give --abuse without --all or --only");
            return List.of(new Catalogue.Entry("neighbours", false, new Neighbours(chosenAbuses())));
        }
        for (String name : only) {
            require(
                    Catalogue.ALL.stream().anyMatch(entry -> entry.name().equals(name)),
                    "--only: there is no scenario " + name);
        }
        return Catalogue.ALL.stream()
                .filter(entry -> only.isEmpty() ? all || entry.headline() : only.contains(entry.name()))
                .toList();
    }

    private List<Abuse> chosenAbuses() {
        List<Abuse> known = Abuse.all();
        for (String name : abuses) {
            require(known.stream().anyMatch(abuse -> abuse.name().equals(name)), "--abuse: there is no kind " + name);
        }
        return known.stream().filter(abuse -> abuses.contains(abuse.name())).toList();
    }

    private Duration length(String option, @Nullable Integer given, int usual, int least) {
        long chosen = given == null ? Math.clamp(Math.round(usual * scale), least, usual) : given;
        require(chosen >= least && chosen <= MAX_SECONDS, option + " must be from " + least + " to " + MAX_SECONDS);
        return Duration.ofSeconds(chosen);
    }

    private void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new ParameterException(spec.commandLine(), otherwise);
        }
    }
}
