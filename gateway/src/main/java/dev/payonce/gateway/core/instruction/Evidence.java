package dev.payonce.gateway.core.instruction;

import java.time.Instant;

/** One thing learnt about an instruction: asked for at {@code askedAt}, and heard at {@code at}. */
public record Evidence(Source source, ProviderReport report, Instant askedAt, Instant at) {
    public enum Source {
        /** The answer to sending the instruction. */
        ANSWER,
        QUERY,
        /** The answer to closing it. */
        CLOSE,
        /** The answer to reversing it. */
        REVERSAL,
        CALLBACK,
        /** A row of the provider's daily bill. */
        BILL,
        /** A person's {@link ManualResolution}. */
        OPERATOR,
        /** The merchant, closing the order. */
        MERCHANT,
        /** The payer, coming back from the wallet or turning to another way of paying. */
        PAYER;

        static Source of(NextAction.Step step) {
            return switch (step) {
                case SEND -> ANSWER;
                case QUERY -> QUERY;
                case CLOSE -> CLOSE;
                case REVERSE -> REVERSAL;
            };
        }
    }

    /** The payer is back from the wallet. That proves nothing, and is a reason to ask the provider. */
    public static Evidence payerReturned(Instant now) {
        return new Evidence(Source.PAYER, ProviderReport.of(new Outcome.Hinted(null)), now, now);
    }

    public static Evidence withdrawal(Source by, Instant now) {
        return new Evidence(by, ProviderReport.of(new Outcome.Withdrawn()), now, now);
    }
}
