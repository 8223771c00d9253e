package dev.payonce.gateway.cli;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import picocli.CommandLine.ExitCode;

/** What a command has opened, closed in reverse order when it ends, fails, or gets SIGTERM or Ctrl-C. */
final class Lifetime implements AutoCloseable {
    private static final int LONGEST_SHUTDOWN_SECONDS = 60;
    private static final CompletableFuture<Boolean> STOP_ASKED = new CompletableFuture<>();

    private final Deque<Runnable> closers = new ArrayDeque<>();

    /** Runs the command and exits with its status. A signal does not cut it short, but ends its {@link #awaitStop}. */
    static void exit(IntSupplier command) {
        var status = new CompletableFuture<Integer>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            STOP_ASKED.complete(true);
            Runtime.getRuntime()
                    .halt(status.completeOnTimeout(ExitCode.SOFTWARE, LONGEST_SHUTDOWN_SECONDS, TimeUnit.SECONDS)
                            .join());
        }));
        try {
            status.complete(command.getAsInt());
        } finally {
            status.complete(ExitCode.SOFTWARE);
        }
        System.exit(status.join());
    }

    <T> T own(T resource, Consumer<T> close) {
        closers.push(() -> close.accept(resource));
        return resource;
    }

    void awaitStop() {
        STOP_ASKED.join();
        System.Logger log = System.getLogger(Lifetime.class.getName());
        log.log(System.Logger.Level.INFO, "Stopping: finishing the work that is under way");
        closers.addLast(() -> log.log(System.Logger.Level.INFO, "Stopped"));
    }

    @Override
    public void close() {
        if (!closers.isEmpty()) {
            try {
                closers.pop().run();
            } finally {
                close();
            }
        }
    }
}
