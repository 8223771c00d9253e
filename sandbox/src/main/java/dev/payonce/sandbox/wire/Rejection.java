package dev.payonce.sandbox.wire;

import tools.jackson.databind.node.ObjectNode;

/** Ends a call early with one of the provider's own errors. */
public final class Rejection extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ObjectNode answer;

    public Rejection(ObjectNode answer) {
        super(null, null, false, false);
        this.answer = answer;
    }

    public ObjectNode answer() {
        return answer;
    }
}
