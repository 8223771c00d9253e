package dev.payonce.gateway.infra.schema;

import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** The fields of a request that its own record does not name. Each must be taken by a record that {@link AddsTo} it. */
public final class MoreFields {
    private final ObjectNode left;

    public MoreFields(ObjectNode left) {
        this.left = left;
    }

    public <R extends Record> R take(Class<R> part) {
        R taken = RecordReader.of(part).read(left);
        left.remove(RecordReader.of(part).names());
        return taken;
    }

    public void requireAllTaken() {
        RecordReader.refuseOthers(left, Set.of(), "");
    }
}
