package dev.payonce.gateway.instruction;

/** A connector's translation of one message, whose signature it has checked. {@code raw} is kept as it came. */
public record Report(Outcome outcome, Echo echo, String raw) {
    public static Report of(Outcome outcome) {
        return new Report(outcome, Echo.NONE, "");
    }
}
