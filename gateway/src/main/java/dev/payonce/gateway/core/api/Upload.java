package dev.payonce.gateway.core.api;

import java.nio.file.Path;

/** A request's body as a file, which is deleted once the request is answered. */
public record Upload(Path path) {
    /** A query that says what the file is called. */
    public interface Named {
        String fileName();
    }
}
