package dev.payonce.gateway.upgrade;

import static dev.payonce.gateway.upgrade.Caller.JSON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.sandbox.Sandbox;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Release 0.1.0 itself does a day's business and is killed. This code then takes over its data folder, and later its
 * backup. The cases are the steps of that one story. The package uses no class of the gateway, so that it holds however
 * those move.
 */
@Execution(ExecutionMode.SAME_THREAD)
@TestInstance(Lifecycle.PER_CLASS)
@TestMethodOrder(OrderAnnotation.class)
class UpgradeTest {
    /** What the changelog's upgrade steps announce, as patterns of the lines that the comparisons give. */
    private static final List<String> ANNOUNCED = List.of(
            // Stored value has its own scope, which the upgrade gives to every key that has manage.
            "\\w+ /v1/(accounts|top-ups|withdrawals|holds|transfers|peers|offline-devices|offline-debts)\\S*"
                    + " needs \\[(read, )?stored_value], not \\[manage(, read)?]",
            "GET /v1/admin/keys\\S* \\S*/scopes was (.*\"manage\")(.*), is \\1,\"stored_value\"\\2",
            // The record of changes no longer shows the path of a webhook's URL.
            "GET /v1/admin/changes\\S* \\S*/(from|to)/url was (\"http://[0-9.:]+/).*, is \\2\\*{4}\\w+\"");

    private static final Duration LONGEST_RUN = Duration.ofMinutes(4);

    private Program released;
    private Program current;
    private Sandbox sandbox;
    private Inbox inbox;
    private int port;
    private Site site;
    private Person asker;
    private Person approver;
    private Business business;
    private Business.Shops newcomers;
    private Snapshot snapshot;
    private Program.Run gateway;
    private Program.Run tooEarly;

    @BeforeAll
    void runTheReleaseAndUpgrade(@TempDir Path home) throws IOException {
        released = Program.released(home);
        current = Program.current(home);
        keepClearOfCuts();
        sandbox = Sandbox.start(0, null);
        inbox = new Inbox();
        port = freePort();
        Program.Run release = released.serve("data", port);
        site = openSite();
        asker = new Person(site, "asker");
        approver = new Person(site, "approver");
        // Keys of 0.1.0, for a second day's business after the upgrade.
        newcomers = Business.Shops.add(site, "later");
        tooEarly = current.start("audit");
        business = Business.run(released, Business.Shops.add(site, "first"), asker, approver);
        site.keepLists(site.admin());
        site.keep(site.admin(), "/health", "/ready", "/metrics", "/v1/admin/switches/fx_margin");
        business.sales().awaitRest();
        business.cards().handOutCodes();
        snapshot = new Snapshot(site.kept());
        released.start("backup", "backup.zip").exits(0);
        tooEarly.process().onExit().join();
        release.kill();

        site.contract().takeUntried();
        gateway = current.serve("data", port);
    }

    /** The release's clock cannot be moved, and a business day that ends by itself would change what is compared. */
    private static void keepClearOfCuts() {
        ZonedDateTime now = ZonedDateTime.now(ZoneId.of("Asia/Shanghai"));
        for (int hour : List.of(23, 24)) {
            ZonedDateTime cut = now.truncatedTo(ChronoUnit.DAYS).plusHours(hour);
            if (cut.isAfter(now) && cut.isBefore(now.plus(LONGEST_RUN))) {
                Awaitility.await()
                        .forever()
                        .until(() -> Instant.now().isAfter(cut.toInstant().plusSeconds(1)));
            }
        }
    }

    private Site openSite() {
        Caller anyone = Caller.of(URI.create("http://127.0.0.1:" + port));
        var contract = new Contract(anyone.get("/openapi.json"));
        Caller visitor = anyone.heldTo(contract);
        Caller admin = visitor.withKey(JSON.readTree(
                released.start("key", "create", "--admin", "--json").exits(0).out()));
        admin.put("/v1/admin/switches/controller", "{'value':false,'reason':'Other tests load the machine'}");
        return new Site(visitor, admin, Caller.of(sandbox.url()), inbox, contract, new LinkedHashSet<>());
    }

    /** Below the system's own range and the other tests', so that it stays free between two releases. */
    private static int freePort() throws IOException {
        for (int candidate = 12_000 + (int) (ProcessHandle.current().pid() % 1000); ; candidate++) {
            try (var socket = new ServerSocket(candidate, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (BindException _) {
                // Taken by another program.
            }
        }
    }

    @Test
    @Order(1)
    void aCommandDoesNotMigrateUnderTheRunningRelease() {
        assertThat(tooEarly.exits(1).err()).hasLineCount(1).contains("an earlier PayOnce is using it");
    }

    @Test
    @Order(2)
    void everyReadGivesWhatTheReleaseGave() {
        assertOnlyAnnounced(snapshot.differences("GET"));
    }

    @Test
    @Order(3)
    void everyNumberReplays() {
        assertOnlyAnnounced(snapshot.differences("POST"));
        business.openWork().assertOpen();
    }

    @Test
    @Order(4)
    void whatTheReleaseGaveOutStillWorks() {
        business.openWork().answerAgain();
        business.cards().useCodes();
        business.cards().useSecrets();
        business.sales().useSecrets();
        asker.signInAgain();
    }

    @Test
    @Order(5)
    void whatWaitedForPeopleCanBeEnded() {
        business.shift().finish(approver);
        business.sales().revertChanges();
        business.dayEnd().finish(current);
    }

    @Test
    @Order(6)
    void theDescriptionStillHasAllThatTheReleaseDescribed() {
        assertOnlyAnnounced(
                Compatibility.breaks(site.contract().document(), site.visitor().get("/openapi.json")));
    }

    @Test
    @Order(7)
    void aProgramWrittenForTheReleaseDoesAnotherDaysBusiness() {
        Business.run(current, newcomers, asker, approver);
        new Shop(site, "newest").at("wechat").paid("first", 1850, "wechat");

        inbox.all().forEach(event -> site.contract().checkEvent(event.json()));
        // A statement is issued only when a month ends.
        assertThat(site.contract().takeUntried())
                .containsExactly("GET /v1/accounts/{account_no}/credit-statements/{month}");
    }

    @Test
    @Order(8)
    void openWorkEndsAndTheAuditHolds() {
        business.openWork().awaitEnd();
        current.assertAuditHolds("data");
    }

    @Test
    @Order(9)
    void theReleasesBackupRestoresAndReadsTheSame() {
        Program.Run restore = current.start("restore", "backup.zip", "--data", "restored");
        gateway.stop();
        business.openWork().silence();
        restore.exits(0);
        current.serve("restored", port);

        // A restore turns on the switch that holds outgoing money.
        assertOnlyAnnounced(snapshot.differences("GET").stream()
                .filter(line -> !line.startsWith("GET /v1/admin/switches /data/"))
                .toList());
        assertOnlyAnnounced(snapshot.differences("POST"));
        business.sales().useCredentials("after-restore");
        current.assertAuditHolds("restored");
    }

    private static void assertOnlyAnnounced(Collection<String> differences) {
        assertThat(differences.stream()
                        .filter(line -> ANNOUNCED.stream().noneMatch(line::matches))
                        .distinct())
                .isEmpty();
    }

    @AfterAll
    void stop() throws Exception {
        for (AutoCloseable each : new AutoCloseable[] {released, current, sandbox, inbox}) {
            if (each != null) {
                each.close();
            }
        }
    }
}
