package dev.payonce.sandbox;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs the sandbox until it is stopped. The journals are always whole, so any way of stopping it will do. */
@Command(name = "payonce sandbox", description = "Plays WeChat Pay, Alipay and UnionPay on a loopback port.")
public final class Main implements Callable<Integer> {
    private static final int MAX_PORT = 65_535;

    @Option(
            names = "--port",
            paramLabel = "N",
            defaultValue = "8090",
            description = "Port to listen on; 0 for any. Default: ${DEFAULT-VALUE}.")
    private int port;

    @Option(names = "--data", paramLabel = "DIR", description = "Keep keys, accounts and books here across restarts.")
    private @Nullable Path data;

    @Option(names = "--exit-with-stdin", hidden = true)
    private boolean exitWithStdin;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    public static void main(String[] args) {
        Logger.getLogger("").setLevel(Level.WARNING);
        System.exit(new CommandLine(new Main()).execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (port < 0 || port > MAX_PORT) {
            System.err.println("--port must be from 0 to " + MAX_PORT);
            return CommandLine.ExitCode.USAGE;
        }
        try (var sandbox = Sandbox.start(port, data)) {
            System.out.println("PayOnce sandbox on " + sandbox.url());
            if (exitWithStdin) {
                System.in.transferTo(OutputStream.nullOutputStream());
            } else {
                Thread.currentThread().join();
            }
            return CommandLine.ExitCode.OK;
        } catch (UncheckedIOException e) {
            System.err.println("The sandbox cannot start: " + e.getMessage());
            return CommandLine.ExitCode.SOFTWARE;
        }
    }
}
