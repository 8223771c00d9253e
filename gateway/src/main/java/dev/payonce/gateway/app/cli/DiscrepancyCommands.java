package dev.payonce.gateway.app.cli;

import static dev.payonce.gateway.clearing.reconciliation.Resolution.MAX_NAME_CHARS;
import static dev.payonce.gateway.clearing.reconciliation.Resolution.MAX_TEXT_CHARS;

import dev.payonce.gateway.clearing.reconciliation.Discrepancies;
import dev.payonce.gateway.clearing.reconciliation.Discrepancy;
import dev.payonce.gateway.clearing.reconciliation.Resolution;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.schema.Text;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "discrepancy", description = "Works through what differs from the providers' bills.")
final class DiscrepancyCommands {
    private static final int LISTED = 200;

    private record Listed(
            long id,
            Discrepancy.Kind kind,
            @Nullable Provider provider,
            @Nullable String number,
            @Nullable String orderNo,
            long difference,
            long ageHours,
            @Nullable String owner) {
        static Listed of(Discrepancy found) {
            return new Listed(
                    found.id(),
                    found.kind(),
                    found.provider(),
                    found.number(),
                    found.orderNo(),
                    found.difference(),
                    Duration.ofSeconds(found.ageSeconds()).toHours(),
                    found.owner());
        }
    }

    @Command(name = "list", description = "Lists " + LISTED + " discrepancies, oldest first.")
    void list(
            @Option(
                            names = "--status",
                            paramLabel = "S",
                            defaultValue = "open",
                            description = "open (the default), waiting, healed or resolved.")
                    Discrepancy.Status status,
            @Option(names = "--after", paramLabel = "ID", description = "Start after this one.") long after,
            @Mixin Books books,
            @Mixin Output output)
            throws IOException {
        var filter = new Discrepancies.Filter(status, null, null);
        output.many(books.open((areas, merchant) -> areas.clearing
                .discrepancies
                .list(merchant, filter, after, LISTED)
                .map(Listed::of)
                .data()));
    }

    @Command(name = "show", description = "Shows one discrepancy, with its notes.")
    void show(@Parameters(paramLabel = "ID") long id, @Mixin Books books, @Mixin Output output) throws IOException {
        output.one(books.open((areas, merchant) -> areas.clearing.discrepancies.get(merchant, id)));
    }

    @Command(name = "note", description = "Adds a note, names an owner, or both.")
    void note(
            @Parameters(paramLabel = "ID") long id,
            @Option(names = "--by", paramLabel = "NAME", required = true, description = "Your name.") String by,
            @Option(names = "--owner", paramLabel = "NAME", description = "Who has it from now on.") @Nullable
                    String owner,
            @Option(names = "--text", paramLabel = "TEXT", description = "The note.") @Nullable String text,
            @Mixin Books books,
            @Mixin Output output)
            throws IOException {
        output.one(books.open((areas, merchant) -> areas.clearing.discrepancies.note(
                merchant,
                id,
                Text.line("--by", by, MAX_NAME_CHARS),
                owner == null ? null : Text.line("--owner", owner, MAX_NAME_CHARS),
                text == null ? null : Text.line("--text", text, MAX_TEXT_CHARS))));
    }

    @Command(name = "resolve", description = "Posts the correcting entry, and lets the payment be settled.")
    void resolve(
            @Parameters(paramLabel = "ID") long id,
            @Option(
                            names = "--outcome",
                            paramLabel = "O",
                            required = true,
                            description = "ours_stands, to_merchant or written_off.")
                    Resolution.Outcome outcome,
            @Option(names = "--by", paramLabel = "NAME", required = true, description = "Your name.") String by,
            @Option(names = "--reason", paramLabel = "TEXT", required = true, description = "Why.") String reason,
            @Option(
                            names = "--provider-fee",
                            paramLabel = "FEN",
                            description =
                                    "For ours_only: the fee that no bill printed. By default, the contracted one.")
                    @Nullable
                    Long providerFee,
            @Mixin Books books,
            @Mixin Output output)
            throws IOException {
        var resolution = new Resolution(
                outcome,
                providerFee,
                Text.line("--by", by, MAX_NAME_CHARS),
                Books.credential(),
                Text.line("--reason", reason, MAX_TEXT_CHARS));
        output.one(books.open((areas, merchant) ->
                areas.clearing.discrepancies.resolve(merchant, id, resolution).resource()));
    }
}
