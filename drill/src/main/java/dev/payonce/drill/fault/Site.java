package dev.payonce.drill.fault;

import dev.payonce.drill.rig.Deployment;
import dev.payonce.drill.rig.Task;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Every process of one run. */
final class Site implements AutoCloseable {
    final Sandbox sandbox;
    final Postgres postgres;
    final Installation gateways;
    final Installation secondBank;

    Site(Deployment deployment, @Nullable Database given, Tally faults) throws IOException, InterruptedException {
        postgres = new Postgres(deployment);
        Runnable onCut = () -> faults.add(Storm.CUTS);
        gateways =
                new Installation(deployment, "gateway", 2, given == null ? postgres.create("gateway") : given, onCut);
        secondBank = new Installation(deployment, "bank", 1, postgres.create("bank"), onCut);
        sandbox = new Sandbox(deployment.startSandbox().url());
    }

    void start(boolean withStandby) throws IOException, InterruptedException {

        Task.together(gateways::start, secondBank::start);
        Task.together(() -> Onboarding.removeLimits(gateways), () -> Onboarding.removeLimits(secondBank));
        if (withStandby) {
            postgres.addStandby();
        }
    }

    /** Runs {@code payonce audit} on both installations, and gives what it found. */
    List<String> auditFailures() throws IOException, InterruptedException {
        var failures = new ConcurrentLinkedQueue<String>();
        for (Installation installation : List.of(gateways, secondBank)) {
            for (Node node : installation.nodes) {
                node.running();
            }
        }
        Task.together(
                () -> gateways.auditFailure().ifPresent(failures::add),
                () -> secondBank.auditFailure().ifPresent(failures::add));
        return List.copyOf(failures);
    }

    @Override
    public void close() throws IOException {
        gateways.close();
        secondBank.close();
    }
}
