package dev.payonce.gateway.core.instruction;

/** A connector's translation of one message, whose signature it has checked. {@code raw} is kept as it came. */
public record ProviderReport(Outcome outcome, ReportedTerms echo, String raw) {
    public static ProviderReport of(Outcome outcome) {
        return new ProviderReport(outcome, ReportedTerms.NONE, "");
    }
}
