package dev.payonce.drill.fault;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.payonce.drill.fault.SoleSource.Source;
import dev.payonce.drill.judge.Dossier;
import dev.payonce.drill.judge.Judge;
import dev.payonce.drill.judge.Violation;
import dev.payonce.drill.rig.Deployment;
import dev.payonce.drill.rig.Task;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One seed, from an empty folder to its findings. The folder is kept unless there are none. */
final class Drill {
    /** JVMs that live for seconds never repay the optimising compiler, and share an archive only if their headers agree. */
    private static final String QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseCompactObjectHeaders";

    private static final Duration HEALING_LIMIT = Duration.ofSeconds(90);

    /** Seeds that run at once take turns at their storms, which would only slow each other into timeouts. */
    private static final Semaphore STORMS =
            new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() / 2), true);

    private final Plan plan;
    private final Deployment deployment;
    private final Consumer<String> progress;
    private final History history = new History();
    private final Tally faults = new Tally();

    private Drill(Plan plan, Deployment deployment, Consumer<String> progress) {
        this.plan = plan;
        this.deployment = deployment;
        this.progress = progress;
    }

    static Result run(Plan plan, Consumer<String> progress) throws IOException, InterruptedException {
        try (var deployment = new Deployment(QUICK_JVM)) {
            deployment.keep(true);
            try {
                Result result = new Drill(plan, deployment, progress).run();
                if (result.isClean()) {
                    deployment.keep(false);
                } else {
                    Files.write(
                            deployment.data().resolve("violations.txt"),
                            result.violations().stream()
                                    .map(Violation::toString)
                                    .toList());
                    progress.accept("its folder and logs are kept in " + deployment.data());
                }
                return result;
            } catch (IOException | RuntimeException e) {
                throw new IOException(
                        "seed %d: %s. Its logs are in %s".formatted(plan.seed(), e, deployment.data()), e);
            }
        }
    }

    private Result run() throws IOException, InterruptedException {
        say("starting PostgreSQL, the sandbox, two gateways and a second bank in " + deployment.data());
        try (var site = new Site(deployment, plan.database(), faults);
                var onboarding = new Onboarding(site.sandbox, history)) {
            site.start(plan.database() == null);
            Town town = Town.found(onboarding, site.gateways, site.secondBank);

            var sources = new ConcurrentHashMap<Source, SoleSource>();
            long lastFaultNanos = weather(site, town);
            var resolvedNanos = new AtomicLong();
            Task.together(
                    () -> {
                        awaitOutcomes(lastFaultNanos);
                        resolvedNanos.set(System.nanoTime());
                    },
                    () -> {
                        for (Source source : Source.values()) {
                            sources.put(source, SoleSource.pay(source, site, onboarding, history));
                        }
                    });

            say("the day ends");
            SoleSource onlyBills = requireNonNull(sources.get(Source.BILLS));
            onlyBills.requireNonePaid();
            List<Merchant> billed = List.of(town.shop(), town.stall(), onlyBills.merchant());
            Task.together(billed.stream()
                    .<Task>map(merchant -> new DayEnd(site, merchant)::run)
                    .toList());

            say("judging");
            return judge(site, town, billed, List.copyOf(sources.values()))
                    .of(plan.seed(), history, faults, Duration.ofNanos(resolvedNanos.get() - lastFaultNanos));
        }
    }

    /** Runs the clients through the faults, and gives the time at which the last fault ended. */
    private long weather(Site site, Town town) throws IOException, InterruptedException {
        var traffic = new Traffic(plan, town, site.sandbox, history);
        var lastFaultNanos = new AtomicLong();
        STORMS.acquire();
        try {
            if (!ClassCache.exists()) {
                say("recording this build's classes, for quick restarts");
                site.gateways.nodes.getFirst().recordClasses(traffic::rehearse);
            }
            say("faults begin");
            Task.together(traffic::run, () -> {
                new Storm(plan, site, town, traffic, faults, this::note).run();
                lastFaultNanos.set(System.nanoTime());
                traffic.stormIsOver();
                say("faults have stopped");
            });
            return lastFaultNanos.get();
        } finally {
            STORMS.release();
        }
    }

    /** Returns once the clients know every outcome, or have waited so long that the judge will count what is left. */
    private void awaitOutcomes(long lastFaultNanos) throws IOException, InterruptedException {
        try (var caller = new Caller()) {
            var client = new Client(caller, history, plan.random(0));
            while (!history.unknown().isEmpty() && System.nanoTime() - lastFaultNanos < Patience.LIMIT.toNanos()) {
                for (History.Unknown unknown : history.unknown()) {
                    Optional<Client.Told> told = client.read(unknown.access(), unknown.fact(), 1);
                    if (told.isEmpty()) {
                        history.forget(unknown);
                    } else if (told.get().fact().isOpen()) {
                        note("waiting for " + told.get().fact());
                    }
                }
            }
        }
    }

    private record Findings(List<Violation> violations, List<String> auditFailures, Tally outcomes, Tally soleSources) {
        Result of(long seed, History history, Tally faults, Duration convergence) {
            return new Result(
                    List.of(seed),
                    violations,
                    auditFailures,
                    history.operations,
                    history.retries,
                    outcomes,
                    faults,
                    soleSources,
                    convergence);
        }
    }

    /** Webhooks, payouts and returns that the bills set off may still be under way, so those get time to finish. */
    private Findings judge(Site site, Town town, List<Merchant> billed, List<SoleSource> sources)
            throws IOException, InterruptedException {
        List<Merchant> merchants = Stream.concat(
                        Stream.of(town.bank(), town.stall(), town.shop()),
                        sources.stream().map(SoleSource::merchant))
                .toList();
        Dossier.Clients clients = history.clients(
                sources.stream().flatMap(source -> source.orders().stream()).collect(toSet()));
        long startNanos = System.nanoTime();
        for (long pauseMs = 1000; ; pauseMs = Math.min(10_000, 2 * pauseMs)) {
            Thread.sleep(pauseMs);
            // An ending is announced and booked before it is read here, and may have come about since. So the order
            // of the readings can make work look unfinished, but cannot make it look lost.
            List<Dossier.Webhook> webhooks = history.webhooks();
            Dossier.Api api = Census.take(town, merchants, billed);
            List<Violation> violations = Judge.violations(new Dossier(clients, webhooks, site.sandbox.books(), api));
            if (violations.stream().noneMatch(found -> found.promise().mayHeal)
                    || System.nanoTime() - startNanos > HEALING_LIMIT.toNanos()) {
                var outcomes = new Tally();
                api.facts().values().forEach(fact -> outcomes.add(fact.kind() + " " + fact.status()));
                var paid = new Tally();
                sources.forEach(source -> paid.add(
                        source.source().toString(),
                        source.orders().stream().filter(api::isDone).count()));
                return new Findings(violations, site.auditFailures(), outcomes, paid);
            }
            note(violations.size() + " not yet right, such as " + violations.getFirst());
        }
    }

    private void say(String step) {
        note(step);
        progress.accept(step);
    }

    /** The journal has the time of every fault, to lay beside the nodes' logs. */
    private synchronized void note(String event) {
        try {
            Files.writeString(
                    deployment.data().resolve("journal.log"),
                    "%s %d %s%n".formatted(Instant.now(), history.operations.total(), event),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
