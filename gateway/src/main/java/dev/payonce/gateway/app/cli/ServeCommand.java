package dev.payonce.gateway.app.cli;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.app.Gateway;
import dev.payonce.gateway.infra.postgres.DataFolder;
import dev.payonce.gateway.infra.value.ProblemCode;
import io.helidon.common.tls.Tls;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Production. Whatever can be checked is checked before anything is started. */
@Command(name = "serve", description = "Runs the gateway for production. docs/operating.md lists its settings.")
final class ServeCommand implements Callable<Integer> {
    private static final ProblemCode DEMO_FOLDER = ProblemCode.conflict("demo_folder");

    @Mixin
    private Location location;

    @Option(names = "--port", paramLabel = "N", description = "0 takes any free port. Default: " + Port.DEFAULT + ".")
    private @Nullable String port;

    @Option(names = "--host", paramLabel = "ADDRESS", description = "Where to listen. Default: 127.0.0.1.")
    private @Nullable String host;

    @Override
    public Integer call() throws IOException {
        Folder folder = location.folder();
        if (folder.isDemo()) {
            throw DEMO_FOLDER.refuse(folder.path() + " holds the demo's merchant and keys. Give serve another --data.");
        }
        Sources sources = location.sources();
        sources.addFlag("port", port);
        sources.addFlag("host", host);
        Settings settings = Settings.of(folder, sources);
        TlsFiles tlsFiles = settings.tls();
        Tls tls = tlsFiles == null ? null : tlsFiles.load();

        try (var lifetime = Lifetime.untilSignal()) {
            lifetime.own(DataFolder.lock(folder.path()), DataFolder::close);
            Port held = lifetime.own(new Port(settings.host(), settings.port()), Port::close);
            Areas areas = Installation.toServe(lifetime, settings).areas(held.number());
            // The offset is in the database, so a backup of a demo carries it too.
            if (!areas.infra.clock.offset().isZero()) {
                throw DEMO_FOLDER.refuse("This database is from a demo whose clock was moved. Give serve another.");
            }
            if (settings.database() == null) {
                areas.core.alertMonitor.watchDisk("database", folder.cluster());
            }
            areas.core.alertMonitor.watchDisk("temporary_files", Path.of(System.getProperty("java.io.tmpdir")));
            if (tlsFiles != null) {
                areas.core.alertMonitor.watchCertificate(
                        "tls_certificate", tlsFiles.chain().getFirst());
            }
            Heap.mindConnectionsOf(lifetime.own(Gateway.start(areas, held.release(), tls, _ -> {}), Gateway::close));
            System.out.println("PayOnce on " + settings.localUrl(held.number()));
            if (settings.publicUrl() == null) {
                System.out.println("public_url is not set, so providers' callbacks and payers' links point there too.");
            }
            lifetime.awaitStop();
        }
        return ExitCode.OK;
    }
}
