package dev.payonce.gateway.app.cli;

import java.io.Console;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Optional;

/** A percentage that rewrites itself on a terminal, once a job has run long enough to need one. */
final class ProgressLine implements AutoCloseable {
    private static final long QUIET_NANOS = Duration.ofMillis(500).toNanos();
    private static final String ERASE = "\r\033[K";

    private final String label;
    private final PrintWriter out;
    /** There is a console only if both input and output are a terminal. */
    private final boolean terminal =
            Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();

    private final long startNanos = System.nanoTime();
    private int shown = -1;

    ProgressLine(String label, PrintWriter out) {
        this.label = label;
        this.out = out;
    }

    void show(double share) {
        int percent = (int) (Math.min(share, 1) * 100);
        if (terminal && percent != shown && System.nanoTime() - startNanos > QUIET_NANOS) {
            shown = percent;
            out.print(ERASE + label + " " + percent + "%");
            out.flush();
        }
    }

    @Override
    public void close() {
        if (shown >= 0) {
            out.print(ERASE);
            out.flush();
        }
    }
}
