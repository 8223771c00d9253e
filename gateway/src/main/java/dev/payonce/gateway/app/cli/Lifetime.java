package dev.payonce.gateway.app.cli;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import picocli.CommandLine.ExitCode;

/** What a command has opened, closed in reverse order when it ends or fails. */
final class Lifetime implements AutoCloseable {
    private static final int LONGEST_SHUTDOWN_SECONDS = 60;
    private static final CompletableFuture<Boolean> STOP_ASKED = new CompletableFuture<>();
    private static final CompletableFuture<Integer> STATUS = new CompletableFuture<>();

    private final Deque<Runnable> closers = new ArrayDeque<>();

    /** A lifetime that SIGTERM and Ctrl-C do not cut short. They end its {@link #awaitStop} instead. */
    static Lifetime untilSignal() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            STOP_ASKED.complete(true);
            Runtime.getRuntime()
                    .halt(STATUS.completeOnTimeout(ExitCode.SOFTWARE, LONGEST_SHUTDOWN_SECONDS, TimeUnit.SECONDS)
                            .join());
        }));
        return new Lifetime();
    }

    /** Runs the command and exits with its status, also when a signal is what ended it. */
    static void exit(IntSupplier command) {
        try {
            STATUS.complete(command.getAsInt());
        } finally {
            STATUS.complete(ExitCode.SOFTWARE);
        }
        System.exit(STATUS.join());
    }

    <T> T own(T resource, Consumer<T> close) {
        closers.push(() -> close.accept(resource));
        return resource;
    }

    static void closeFile(Closeable file) {
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
