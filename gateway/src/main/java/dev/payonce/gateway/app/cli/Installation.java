package dev.payonce.gateway.app.cli;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.core.api.RuleChange;
import dev.payonce.gateway.core.merchant.Merchants.Merchant;
import dev.payonce.gateway.core.webhook.Targets;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.postgres.DataFolder;
import dev.payonce.gateway.infra.postgres.DataFolderException;
import dev.payonce.gateway.infra.postgres.PrivatePostgres;
import dev.payonce.gateway.infra.schema.RecordReader;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.operations.backup.Backups;
import dev.payonce.gateway.operations.backup.Manifest;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An installation's database and master key, for as long as one command needs them. */
final class Installation {
    private static final int ATTEMPTS = 150;
    private static final Duration PAUSE = Duration.ofMillis(200);

    private final Lifetime lifetime;
    private final Settings settings;
    private final DatabaseUrl url;

    private Installation(Lifetime lifetime, Settings settings, DatabaseUrl url) {
        this.lifetime = lifetime;
        this.settings = settings;
        this.url = url;
    }

    /** For the gateway, which has locked the folder. */
    static Installation toServe(Lifetime lifetime, Settings settings) {
        // The validator is slow to load, so it loads while the database starts.
        Thread.ofPlatform().daemon().start(() -> RecordReader.of(RuleChange.class));
        DatabaseUrl given = settings.database();
        return new Installation(lifetime, settings, given == null ? startCluster(lifetime, settings.folder()) : given);
    }

    /** For a command beside the gateway, or in its absence. Sets up a new installation if there is none. */
    static Installation openOrCreate(Lifetime lifetime, Settings settings) throws IOException {
        Logging.onlyWarnings();
        DatabaseUrl given = settings.database();
        return new Installation(lifetime, settings, given == null ? borrowCluster(lifetime, settings.folder()) : given);
    }

    /** Likewise, but a wrong folder or database is refused and left as it was. */
    static Installation open(Lifetime lifetime, Settings settings) throws IOException {
        Folder folder = settings.folder();
        if (settings.database() == null && Files.notExists(folder.cluster())) {
            throw ProblemCode.conflict("no_installation")
                    .refuse("There is no PayOnce database in " + folder.path()
                            + ". Name one with --data or --database.");
        }
        Installation installation = openOrCreate(lifetime, settings);
        if (!installation.url.installed()) {
            throw ProblemCode.conflict("no_installation")
                    .refuse("PayOnce has not been set up in " + installation.url + ".");
        }
        return installation;
    }

    DatabaseUrl url() {
        return url;
    }

    /** The stored data alone, which needs no master key. */
    Database database() {
        return lifetime.own(Database.open(url.jdbc()), Database::close);
    }

    Areas areas() throws IOException {
        return areas(settings.port());
    }

    Areas areas(int boundPort) throws IOException {
        MasterKey key = masterKey();
        var webhookTargets = new Targets(settings.webhookNetworks());
        return lifetime.own(key.unlock(url, settings.publicUrl(boundPort), webhookTargets), Areas::close);
    }

    Manifest backUp(Path file, @Nullable String passphrase) throws IOException {
        return new Backups(url.jdbc()).write(file, masterKey().bytes(), passphrase);
    }

    private MasterKey masterKey() throws IOException {
        MasterKey given = settings.masterKey();
        return given == null ? MasterKey.of(settings.folder(), url) : given;
    }

    /** The one merchant that has this name or number, or for {@code id=7}, that id. */
    static Merchant merchant(Areas areas, String text) {
        if (text.matches("id=[0-9]{1,18}")) {
            return areas.core.merchants.get(new MerchantId(Long.parseLong(text.substring("id=".length()))));
        }
        List<Merchant> found = areas.core.merchants.called(text);
        if (found.size() > 1) {
            String choices = found.stream()
                    .map(each -> "id=%s (%s, %s)"
                            .formatted(
                                    each.id(),
                                    each.name(),
                                    each.merchantNo() == null ? "no number" : "number " + each.merchantNo()))
                    .collect(Collectors.joining(", "));
            throw ProblemCode.conflict("ambiguous_merchant")
                    .refuse("Several merchants are called " + text + ". Name one by its number or its id: " + choices
                            + ".");
        }
        return found.stream().findFirst().orElseThrow(() -> Refusal.notFound("merchant called " + text));
    }

    static DatabaseUrl startCluster(Lifetime lifetime, Folder folder) {
        // A private cluster is made before its key, so this key belongs to a database somewhere else.
        if (Files.exists(folder.masterKey()) && Files.notExists(folder.cluster())) {
            throw ProblemCode.conflict("database_elsewhere")
                    .refuse(folder.path() + " has a master key but no database of its own. Name the database with"
                            + " --database, or move master.key away to start a new, empty one.");
        }
        return new DatabaseUrl(lifetime.own(PrivatePostgres.start(folder.path()), PrivatePostgres::close)
                .jdbcUrl());
    }

    /** Commands take turns at starting the cluster, so that none uses one that another is about to stop. */
    private static DatabaseUrl borrowCluster(Lifetime lifetime, Folder folder) throws IOException {
        DataFolder.create(folder.path());
        var turn = FileChannel.open(folder.path().resolve("command.lock"), CREATE, WRITE);
        lifetime.own(turn, Lifetime::closeFile).lock();
        for (int attempt = 1; ; attempt++) {
            try {
                lifetime.own(DataFolder.lock(folder.path()), DataFolder::close);
                break;
            } catch (DataFolderException held) {
                Optional<String> running = PrivatePostgres.running(folder.path());
                if (running.isPresent()) {
                    turn.close();
                    return new DatabaseUrl(running.get());
                }
                if (attempt == ATTEMPTS || held.getCause() != null) {
                    throw held;
                }
                // The gateway is starting or stopping.
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
        return startCluster(lifetime, folder);
    }
}
