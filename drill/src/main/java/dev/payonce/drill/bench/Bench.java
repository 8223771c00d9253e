package dev.payonce.drill.bench;

import dev.payonce.drill.rig.Connection;
import dev.payonce.drill.rig.Deployment;
import dev.payonce.drill.rig.Deployment.Demo;
import dev.payonce.drill.rig.Trade;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What the scenarios of one run share: a gateway with its database and sandbox, and the record of all that was done. */
final class Bench implements AutoCloseable {
    /** What a payment's request may take. */
    static final int BUDGET_MS = 1200;

    private static final Duration RECOVERY_LIMIT = Duration.ofMinutes(3);
    private static final Duration GLANCE = Duration.ofMillis(100);

    private record ServiceLevel(int level) {}

    final Deployment deployment;
    final Sizes sizes;
    final Demo demo;
    final Meter meter;
    final Shops shops;
    final Accounts accounts;
    final Seeds seeds;
    final Journal journal = new Journal();
    final Yardstick yardstick;
    final ClosedLoop closedLoop = new ClosedLoop(this);
    private final long startNanos = System.nanoTime();

    Bench(Deployment deployment, Sizes sizes) throws IOException, InterruptedException {
        this.deployment = deployment;
        this.sizes = sizes;
        say("Starting the sandbox, the gateway and its database in " + deployment.data());
        Deployment.Listening sandbox = deployment.startSandbox();
        demo = deployment.startDemo(sandbox.url());
        meter = new Meter(demo.pid(), deployment.postmasterPid(), sandbox.pid());
        say("Gateway pid " + demo.pid() + " on " + demo.url() + ", postmaster pid " + meter.postmasterPid());
        shops = new Shops(demo);
        accounts = new Accounts(demo);
        seeds = new Seeds(this);
        yardstick = new Yardstick(sizes);
    }

    /** Progress, with the seconds since the run began. */
    void say(String news) {
        System.err.printf(Locale.ROOT, "%5.0f s  %s%n", (System.nanoTime() - startNanos) / 1e9, news);
    }

    /** As the demo's merchant. */
    Connection connect() throws IOException {
        return new Connection(demo.url(), demo.apiKey());
    }

    Connection connectAsAdmin() throws IOException {
        return new Connection(demo.url(), demo.adminKey());
    }

    /** The gateway's level of degradation. */
    int level() throws IOException {
        try (var connection = connect()) {
            return connection
                    .get("/v1/service-level", ServiceLevel.class)
                    .body()
                    .level();
        }
    }

    /** Returns once every webhook that is owed has come, and the gateway is back from any degradation. */
    void rest() throws IOException, InterruptedException {
        shops.awaitWebhooks();
        long start = System.nanoTime();
        while (level() > 0) {
            if (System.nanoTime() - start > RECOVERY_LIMIT.toNanos()) {
                throw new IOException("the level was not back at 0 after " + RECOVERY_LIMIT.toSeconds() + " s");
            }
            Thread.sleep(GLANCE);
        }
    }

    /** Empty only if the shops, the providers, the accounts and the audit all agree with what the tills were told. */
    List<String> faults() throws IOException, InterruptedException {
        say("Checking the webhooks, the accounts and the providers' books");
        var faults = new ArrayList<>(shops.faults());
        faults.addAll(accounts.faults());
        faults.addAll(journal.bookFaults(Trade.all(demo.sandboxUrl())));
        faults.addAll(journal.payoutFaults(PayingOut.booked(demo.sandboxUrl())));
        say("Running the audit");
        deployment.auditFailure().ifPresent(output -> faults.addFirst("the audit failed: " + output));
        return faults;
    }

    @Override
    public void close() {
        shops.close();
    }
}
