package dev.payonce.gateway.core.api;

import dev.payonce.gateway.infra.file.Download;

/** An answer that is usually a {@code T}, and whose status or form is chosen for each call. */
public sealed interface Response<T> {
    record Json<T>(int status, T resource) implements Response<T> {}

    record File<T>(Download download) implements Response<T> {}
}
