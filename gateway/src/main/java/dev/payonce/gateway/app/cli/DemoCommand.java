package dev.payonce.gateway.app.cli;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.app.Gateway;
import dev.payonce.gateway.app.demo.DemoBank;
import dev.payonce.gateway.app.demo.DemoBorder;
import dev.payonce.gateway.app.demo.DemoMerchant;
import dev.payonce.gateway.app.demo.DemoRoutes;
import dev.payonce.gateway.app.demo.DemoState;
import dev.payonce.gateway.app.demo.Enrolment;
import dev.payonce.gateway.app.demo.MovableClock;
import dev.payonce.gateway.app.demo.SandboxClient;
import dev.payonce.gateway.app.demo.SandboxProcess;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.core.webhook.Network;
import dev.payonce.gateway.core.webhook.Targets;
import dev.payonce.gateway.infra.postgres.DataFolder;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.Tokens;
import dev.payonce.gateway.infra.value.WebUrl;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** The whole product with pretend money. It reads no settings, so it cannot stray into a production database. */
@Command(name = "demo", description = "Runs a gateway, its database and the sandbox, with a ready merchant.")
final class DemoCommand implements Callable<Integer> {
    private static final Targets WEBHOOKS = new Targets(List.of(Network.parse("127.0.0.0/8"), Network.parse("::1")));

    private static final String SECOND_BANK = "second-bank";

    /** The contents of demo.json, which is there only while the demo is ready. */
    private record Ready(
            URI url,
            String apiKey,
            String adminKey,
            String consolePassword,
            String cardUrl,
            URI sandboxUrl,
            String databaseUrl,
            long pid) {}

    private record Running(Ready ready, Areas areas, MerchantId merchant, MovableClock clock) {}

    @Option(names = "--data", paramLabel = "DIR", description = "The data folder. Default: ${DEFAULT-VALUE}.")
    private Path data = Path.of(Folder.DEMO);

    @Option(names = "--port", paramLabel = "N", description = "0 takes any free port. Default: ${DEFAULT-VALUE}.")
    private String port = Integer.toString(Port.DEFAULT);

    @Option(names = "--sandbox", paramLabel = "URL", description = "Use the sandbox that is running there.")
    private @Nullable String sandbox;

    @Option(
            names = "--second-bank",
            description = "Also run a second installation, in DIR/" + SECOND_BANK + ", to transfer to.")
    private boolean secondBank;

    @Override
    public Integer call() throws IOException {
        Logging.onlyWarnings();
        var folder = new Folder(data);
        int wanted = Port.parse(port);
        URI given = sandbox == null ? null : WebUrl.parseRoot("--sandbox", sandbox);
        if (folder.isProduction()) {
            throw ProblemCode.conflict("not_demo")
                    .refuse(data + " holds a real installation. Give the demo another --data.");
        }
        try (var lifetime = Lifetime.untilSignal()) {
            lifetime.own(DataFolder.lock(data), DataFolder::close);
            Path readyFile = folder.demoReady();
            Files.deleteIfExists(readyFile);
            Running demo =
                    start(lifetime, folder, lifetime.own(new Port(Port.LOOPBACK, wanted), Port::close), given, null);
            String more = secondBank ? startSecondBank(lifetime, demo) : "";
            folder.write(readyFile, Json.write(demo.ready()));
            System.out.print(welcome(demo.ready(), recall(folder).tillKey()) + more);
            lifetime.awaitStop();
            Files.deleteIfExists(readyFile);
        }
        return ExitCode.OK;
    }

    /** A whole demo of its own, that shares only the sandbox and the clock. Returns what to tell of it. */
    private String startSecondBank(Lifetime lifetime, Running first) throws IOException {
        var folder = new Folder(data.resolve(SECOND_BANK));
        lifetime.own(DataFolder.lock(folder.path()), DataFolder::close);
        Running second = start(
                lifetime,
                folder,
                lifetime.own(new Port(Port.LOOPBACK, 0), Port::close),
                first.ready().sandboxUrl(),
                first.clock());
        var a = new DemoBank(first.areas(), first.merchant(), "bank-a", "alice");
        var b = new DemoBank(second.areas(), second.merchant(), "bank-b", "bob");
        a.linkTo(b);
        b.linkTo(a);
        return """
                A second bank is on %3$s, with the console password %5$s. Send Bob there 50 yuan of Alice's:

                  curl %1$s/v1/transfers -H 'Authorization: Bearer %2$s' -H 'Content-Type: application/json' \
                -d '{"transfer_no":"rent-%6$s","from_account":"alice","to_peer":"bank-b","to_account":"bob","amount":5000}'
                  curl %3$s/v1/accounts/bob -H 'Authorization: Bearer %4$s'

                """.formatted(
                        first.ready().url(),
                        first.ready().apiKey(),
                        second.ready().url(),
                        second.ready().apiKey(),
                        second.ready().consolePassword(),
                        Tokens.random(8));
    }

    private static Running start(
            Lifetime lifetime, Folder folder, Port port, @Nullable URI givenSandbox, @Nullable MovableClock givenClock)
            throws IOException {
        DemoState state = recall(folder);
        SandboxProcess child = givenSandbox == null ? lifetime.own(spawn(folder, state), SandboxProcess::close) : null;
        DatabaseUrl database = Installation.startCluster(lifetime, folder);
        URI url = URI.create("http://127.0.0.1:" + port.number());
        Areas areas = lifetime.own(MasterKey.of(folder, database).unlock(database, url, WEBHOOKS), Areas::close);

        // A fresh sandbox has new keys, so the channels must have them before any job is claimed.
        URI sandboxUrl = child == null ? requireNonNull(givenSandbox) : child.awaitUrl();
        Map<Provider, Enrolment> enrolments = Enrolment.everywhere(sandboxUrl, state.account());
        SandboxClient sandbox = lifetime.own(new SandboxClient(sandboxUrl), SandboxClient::close);
        MovableClock clock = givenClock == null ? new MovableClock(sandbox) : givenClock;
        clock.add(areas.infra);
        var merchant = new DemoMerchant(areas);
        enrolments.forEach(merchant::connect);
        merchant.openStore();
        merchant.issueVouchers();
        String cardUrl = merchant.openCard();
        merchant.addUsers(state.password());
        DemoBorder.open(areas);
        state = merchant.withKeys(child == null ? state : state.withSandboxPort(sandboxUrl.getPort()));
        folder.write(folder.demoState(), Json.write(state));

        Heap.mindConnectionsOf(lifetime.own(
                Gateway.start(areas, port.release(), null, DemoRoutes.addTo(areas, sandbox, clock)), Gateway::close));
        var ready = new Ready(
                url,
                state.apiKey(),
                state.adminKey(),
                state.password(),
                cardUrl,
                sandboxUrl,
                database.jdbc(),
                ProcessHandle.current().pid());
        return new Running(ready, areas, merchant.id(), clock);
    }

    private static DemoState recall(Folder folder) throws IOException {
        if (!folder.isDemo()) {
            folder.write(folder.demoState(), Json.write(DemoState.fresh()));
        }
        return Json.MAPPER.readValue(Files.readString(folder.demoState()), DemoState.class);
    }

    private static SandboxProcess spawn(Folder folder, DemoState state) throws IOException {
        String launcher = System.getProperty("payonce.launcher");
        if (launcher == null) {
            throw Refusal.invalid("--sandbox", "is needed when the demo is not started by ./payonce");
        }
        Path books = folder.path().resolve("sandbox").toAbsolutePath();
        return new SandboxProcess(launcher, books, Port.ifFree(state.sandboxPort()));
    }

    private static String welcome(Ready ready, String tillKey) {
        String payCode = String.format(
                Locale.ROOT, "13%016d", ThreadLocalRandom.current().nextLong(10_000_000_000_000_000L));
        return """
                PayOnce demo on %1$s, with pretend money. Ctrl-C stops it.

                  Till     %1$s/till#key=%2$s
                  Card     %8$s
                  Console  %1$s/console, as admin, operator, finance, merchant or read_only
                  Password %7$s
                  API key  %3$s
                  API docs %1$s/docs
                  Sandbox  %4$s

                The card is the stored-value account demo-card, as its holder sees it. Choose Card on the till's phone to spend it.
                For a cross-border sale, set the till's currency to JPY or KWD. The rates are samples.

                Pay 18.50 yuan for a milk tea. Send it twice, and it is still charged once:

                  curl %1$s/v1/payments -H 'Authorization: Bearer %3$s' -H 'Content-Type: application/json' \
                -d '{"order_no":"tea-%5$s","amount":1850,"currency":"CNY","subject":"Milk tea","pay_code":"%6$s"}'

                """.formatted(
                        ready.url(),
                        tillKey,
                        ready.apiKey(),
                        ready.sandboxUrl(),
                        Tokens.random(8),
                        payCode,
                        ready.consolePassword(),
                        ready.cardUrl());
    }
}
