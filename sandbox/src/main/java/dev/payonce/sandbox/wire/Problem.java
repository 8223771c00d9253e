package dev.payonce.sandbox.wire;

import dev.payonce.sandbox.store.Json;

/** A control call, or a payer's step, that cannot be done. The message names the cause. */
public final class Problem extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    private Problem(int status, String cause) {
        super(cause);
        this.status = status;
    }

    public static Problem invalid(String cause) {
        return new Problem(400, cause);
    }

    public static Problem unknown(String cause) {
        return new Problem(404, cause);
    }

    public static Problem conflict(String cause) {
        return new Problem(409, cause);
    }

    public Reply reply() {
        return Reply.json(status, Json.object().put("status", status).put("detail", getMessage()));
    }
}
