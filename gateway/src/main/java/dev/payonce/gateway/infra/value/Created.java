package dev.payonce.gateway.infra.value;

import java.util.function.Function;

/** The result of a create: the resource as it stands now, and whether an earlier call had already made it. */
public record Created<T>(T resource, boolean replayed) {
    public <R> Created<R> map(Function<T, R> mapper) {
        return new Created<>(mapper.apply(resource), replayed);
    }
}
