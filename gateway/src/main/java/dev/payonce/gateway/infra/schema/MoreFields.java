package dev.payonce.gateway.infra.schema;

import java.util.Optional;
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

    /** Empty, at next to no cost, if the request has none of the record's fields. */
    public <R extends Record> Optional<R> takeIfSent(Class<R> part) {
        return left.isEmpty() || RecordReader.of(part).names().stream().noneMatch(left::has)
                ? Optional.empty()
                : Optional.of(take(part));
    }

    public void requireAllTaken() {
        RecordReader.refuseOthers(left, Set.of(), "");
    }
}
