package dev.payonce.gateway.infra.limit;

import org.jspecify.annotations.Nullable;

/** What is done in a turn. */
@FunctionalInterface
public interface Work<T extends @Nullable Object, X extends Exception> {
    T run() throws X;
}
