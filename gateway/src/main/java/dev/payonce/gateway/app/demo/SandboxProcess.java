package dev.payonce.gateway.app.demo;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The sandbox as a child process. It reads a pipe from this one, so it ends however this one does. */
public final class SandboxProcess implements AutoCloseable {
    private static final String GREETING = "PayOnce sandbox on ";
    private static final int START_SECONDS = 300;
    private static final int STOP_SECONDS = 5;

    // Ctrl-C reaches the whole process group, and the sandbox must outlast the payments that are still under way.
    private static final String SCRIPT =
            "trap '' INT; exec \"$0\" sandbox --port \"$1\" --data \"$2\" --exit-with-stdin";

    private final Process process;

    /** Returns at once. Port 0 is any free one. */
    public SandboxProcess(String launcher, Path books, int port) throws IOException {
        process = new ProcessBuilder("sh", "-c", SCRIPT, launcher, Integer.toString(port), books.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    /** Waits until the sandbox listens. */
    public URI awaitUrl() throws IOException {
        return CompletableFuture.supplyAsync(
                        () -> process.inputReader()
                                .lines()
                                .filter(line -> line.startsWith(GREETING))
                                .findFirst(),
                        Thread::startVirtualThread)
                .completeOnTimeout(Optional.empty(), START_SECONDS, TimeUnit.SECONDS)
                .join()
                .map(line -> URI.create(line.substring(GREETING.length())))
                .orElseThrow(() -> new IOException("The sandbox did not start."));
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit()
                .completeOnTimeout(process, STOP_SECONDS, TimeUnit.SECONDS)
                .join()
                .destroyForcibly();
    }
}
