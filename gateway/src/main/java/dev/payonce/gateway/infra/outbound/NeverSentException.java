package dev.payonce.gateway.infra.outbound;

import java.io.IOException;

/** No connection was made, so not one byte of the request left. Any other failure proves nothing. */
public final class NeverSentException extends IOException {
    private static final long serialVersionUID = 1L;

    NeverSentException(IOException cause) {
        super(cause.getMessage(), cause);
    }
}
