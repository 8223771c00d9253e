package dev.payonce.drill.fault;

import dev.payonce.drill.rig.Task;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The faults. Each process has a sequence of faults of its own, so faults overlap across processes. A sequence is shuffled by
 * the seed, and spread over the clients' progress, so a slow machine gets as many as a fast one.
 */
final class Storm {
    static final String KILLS = "processes killed";
    static final String FAILOVERS = "failovers";
    static final String CUTS = "connections cut just after COMMIT";

    /** Past the 15 s for which a node holds a job. */
    private static final Duration PAUSE = Duration.ofSeconds(17);

    private static final List<Duration> SKEWS =
            Stream.of(-240, -90, -20, 20, 90, 240).map(Duration::ofSeconds).toList();

    private record ProviderFault(String name, String fault, int mostTimes, List<String> operations) {}

    private static final List<String> CALLS = List.of("pay", "order", "query", "close", "reverse", "refund", "payout");
    private static final List<String> CALLBACK = List.of("callback");
    private static final List<ProviderFault> PROVIDER_FAULTS = List.of(
            new ProviderFault("provider hangs", "hang", 3, CALLS),
            new ProviderFault("provider errs after acting", "error", 3, CALLS),
            new ProviderFault("provider drops the call", "drop", 3, CALLS),
            new ProviderFault("provider acts late", "late_request", 2, List.of("pay", "refund", "payout")),
            new ProviderFault(
                    "provider says \"not found\"", "not_found", 8, List.of("query", "refund_query", "payout_query")),
            new ProviderFault("provider fails it later", "fails_later", 2, List.of("refund", "payout")),
            new ProviderFault("callbacks dropped", "lost", 5, CALLBACK),
            new ProviderFault("callbacks repeated", "repeated", 5, CALLBACK),
            new ProviderFault("callbacks late and out of order", "late", 5, CALLBACK));

    private final Plan plan;
    private final Site site;
    private final Town town;
    private final Traffic traffic;
    private final Tally faults;
    private final Consumer<String> journal;

    Storm(Plan plan, Site site, Town town, Traffic traffic, Tally faults, Consumer<String> journal) {
        this.plan = plan;
        this.site = site;
        this.town = town;
        this.traffic = traffic;
        this.faults = faults;
        this.journal = journal;
    }

    /** Returns once the last fault has ended, with every process up and every clock right. */
    void run() throws IOException, InterruptedException {
        RandomGenerator random = plan.random(-1);
        var nodes = new ArrayList<>(site.gateways.nodes);
        Collections.shuffle(nodes, random);
        var sequences = new ArrayList<List<Task>>();
        sequences.add(pausesAndKills(nodes.getFirst()));
        sequences.add(skewsAndKills(nodes.getLast(), random));
        sequences.add(kills(site.secondBank.nodes.getFirst(), plan.timesEvery(Duration.ofSeconds(30))));
        sequences.add(cuts(random));
        sequences.add(providerFaults(random));
        if (plan.database() == null) {
            sequences.add(databaseFaults(site.postgres, random));
        }
        Task.together(
                sequences.stream().map(sequence -> spread(sequence, random)).toList());
        site.gateways.cutter.cutNext(0);
        site.secondBank.cutter.cutNext(0);
        for (String payee : town.payees()) {
            site.sandbox.clearFaults(payee);
        }
    }

    private Task spread(List<Task> sequence, RandomGenerator random) {
        var shuffled = new ArrayList<>(sequence);
        Collections.shuffle(shuffled, random);
        double[] marks = IntStream.range(0, sequence.size())
                .mapToDouble(n -> 0.05 + 0.95 * (n + random.nextDouble(0.5)) / sequence.size())
                .toArray();
        return () -> {
            for (int n = 0; n < marks.length; n++) {
                // The clients' own waits are bounded, so progress comes or the run stops.
                while (traffic.progress() < marks[n]) {
                    Thread.sleep(20);
                }
                shuffled.get(n).run();
            }
        };
    }

    private void inject(String name, Task fault) throws IOException, InterruptedException {
        faults.add(name);
        journal.accept("begins: " + name);
        fault.run();
        journal.accept("ends: " + name);
    }

    private List<Task> kills(Node node, int times) {
        return Collections.nCopies(times, () -> restart(node, Duration.ZERO));
    }

    private void restart(Node node, Duration skew) throws IOException, InterruptedException {
        faults.add(KILLS);
        journal.accept("kill " + node + ", to start with its clock off by " + skew.toSeconds() + " s");
        node.kill();
        node.start(skew);
        journal.accept(node + " serves again");
    }

    private List<Task> pausesAndKills(Node node) {
        var sequence = new ArrayList<>(kills(node, (int) plan.storm().dividedBy(Duration.ofSeconds(30))));
        for (int n = plan.timesEvery(Duration.ofMinutes(1)); n > 0; n--) {
            sequence.add(() -> inject("gateways paused past their leases", () -> node.pause(PAUSE)));
        }
        return sequence;
    }

    /** A clock is made wrong by one kill, and right by another. */
    private List<Task> skewsAndKills(Node node, RandomGenerator random) {
        var sequence = new ArrayList<>(kills(node, (int) plan.storm().dividedBy(Duration.ofSeconds(30))));
        for (int n = plan.timesEvery(Duration.ofMinutes(1)); n > 0; n--) {
            Duration skew = SKEWS.get(random.nextInt(SKEWS.size()));
            Duration length = Collections.min(List.of(plan.storm().dividedBy(4), Duration.ofSeconds(15)));
            sequence.add(() -> inject("clocks skewed", () -> {
                restart(node, skew);
                Thread.sleep(length);
                restart(node, Duration.ZERO);
            }));
        }
        return sequence;
    }

    private List<Task> databaseFaults(Postgres postgres, RandomGenerator random) {
        var sequence = new ArrayList<Task>();
        for (int n = plan.timesEvery(Duration.ofMinutes(1)); n > 0; n--) {
            Duration refusal = Duration.ofMillis(random.nextLong(1000, 3000));
            Duration cutOff = Duration.ofMillis(random.nextLong(200, 2000));
            boolean recoversFirst = (plan.seed() + n) % 2 == 0;
            sequence.add(() -> inject("spells of refused writes", () -> postgres.refuseWrites(refusal)));
            sequence.add(() -> inject(FAILOVERS, () -> {
                postgres.cutOffStandby(cutOff);
                if (recoversFirst) {
                    faults.add(KILLS);
                    inject("recoveries without the standby", () -> postgres.recoverAlone(Duration.ofSeconds(4)));
                }
                faults.add(KILLS);
                postgres.failOver();
            }));
        }
        for (long n = plan.storm().toMinutes(); n > 0; n--) {
            sequence.add(() -> {
                faults.add(KILLS);
                inject("crashes of PostgreSQL", postgres::crash);
            });
        }
        return sequence;
    }

    private List<Task> cuts(RandomGenerator random) {
        return Stream.<Task>generate(() -> {
                    Installation victim = random.nextInt(5) == 0 ? site.secondBank : site.gateways;
                    int commits = random.nextInt(1, 3);
                    return () -> victim.cutter.cutNext(commits);
                })
                .limit(plan.timesEvery(Duration.ofSeconds(2)))
                .toList();
    }

    private List<Task> providerFaults(RandomGenerator random) {
        var sequence = new ArrayList<Task>();
        for (int round = plan.timesEvery(Duration.ofSeconds(5)); round > 0; round--) {
            for (ProviderFault fault : PROVIDER_FAULTS) {
                String payee = town.payees().get(random.nextInt(town.payees().size()));
                String operation =
                        fault.operations().get(random.nextInt(fault.operations().size()));
                int times = random.nextInt(fault.mostTimes()) + 1;
                long afterMs = random.nextLong(1000, 8000);
                sequence.add(() -> {
                    faults.add(fault.name() + " (scripted)", times);
                    site.sandbox.script(payee, operation, fault.fault(), times, afterMs);
                });
            }
        }
        return sequence;
    }
}
