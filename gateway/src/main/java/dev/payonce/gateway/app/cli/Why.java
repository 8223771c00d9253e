package dev.payonce.gateway.app.cli;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.infra.schema.Text;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that changes a rule. The record names the operating system's user. */
final class Why {
    @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for the record of changes.")
    private @Nullable String reason;

    @Option(names = "--alert", paramLabel = "ID", description = "The alert that this answers.")
    private @Nullable String alert;

    Author author() {
        return Author.systemUser(reason == null ? null : Text.line("--reason", reason, Author.MAX_REASON_CHARS))
                .onAlert(alert == null ? null : Text.line("--alert", alert, Author.MAX_ALERT_CHARS));
    }
}
