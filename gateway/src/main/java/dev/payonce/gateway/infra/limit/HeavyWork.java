package dev.payonce.gateway.infra.limit;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.infra.value.LogContext;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Runs work that may compute for long, such as reading a file, on a thread of the operating system's own. A virtual
 * thread keeps its core until it waits, so as many such tasks as there are cores would stop every payment. The system
 * interrupts these threads instead, as soon as a payment has something to do.
 *
 * <p>The caller bounds how many run at once, with a {@link ConcurrencyLimit}.
 */
public final class HeavyWork {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("heavy-", 1).factory());

    private HeavyWork() {}

    /** Waits for the work, which keeps the caller's {@link Requester} and {@link Deadline}. */
    @SuppressWarnings("unchecked")
    public static <T extends @Nullable Object, X extends Exception> T run(Work<T, X> work) throws X {
        if (!Thread.currentThread().isVirtual()) {
            return work.run();
        }
        try {
            return start(work).join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            // It is an X, or unchecked.
            throw (X) requireNonNull(e.getCause());
        }
    }

    /** As {@link #run}, without waiting. */
    public static <T extends @Nullable Object> CompletableFuture<T> start(Work<T, ?> work) {
        var result = new CompletableFuture<T>();
        Requester requester = Requester.current();
        Optional<Deadline> deadline = Deadline.current();
        Runnable task = LogContext.carried(() -> {
            requester.makeCurrent();
            try {
                result.complete(work.run());
            } catch (Throwable e) {
                result.completeExceptionally(new CompletionException(e));
            }
        });
        THREADS.execute(() -> deadline.ifPresentOrElse(due -> due.run(task), task));
        return result;
    }
}
