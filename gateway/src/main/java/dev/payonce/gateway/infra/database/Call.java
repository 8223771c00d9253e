package dev.payonce.gateway.infra.database;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One caller's part of a batch.
 *
 * @param merchant whose it is, as SQL prints the id, or empty if it is nobody's
 * @param row equal for calls that would meet the same lock or the same constraint
 */
record Call<I, O>(I input, String merchant, Object row, CompletableFuture<O> output) {
    Call(I input, String merchant, Object row) {
        this(input, merchant, row, new CompletableFuture<>());
    }

    static <I, O> void failAll(List<Call<I, O>> calls, RuntimeException failure) {
        calls.forEach(call -> call.output().completeExceptionally(failure));
    }
}
