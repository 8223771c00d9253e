package dev.payonce.gateway.instruction;

import java.time.Instant;

/** One thing learnt about an instruction: asked for at {@code askedAt}, and heard at {@code at}. */
public record Evidence(Source source, Report report, Instant askedAt, Instant at) {
    public enum Source {
        /** The answer to sending the instruction. */
        ANSWER,
        QUERY,
        /** The answer to closing it. */
        CLOSE,
        /** The answer to reversing it. */
        REVERSAL,
        CALLBACK,
        MERCHANT;

        static Source of(Look.Step step) {
            return switch (step) {
                case SEND -> ANSWER;
                case QUERY -> QUERY;
                case CLOSE -> CLOSE;
                case REVERSE -> REVERSAL;
            };
        }
    }

    public static Evidence withdrawal(Instant now) {
        return new Evidence(Source.MERCHANT, Report.of(new Outcome.Withdrawn()), now, now);
    }
}
