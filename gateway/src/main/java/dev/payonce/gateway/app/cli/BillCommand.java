package dev.payonce.gateway.app.cli;

import dev.payonce.client.Bill.Upload;
import dev.payonce.gateway.clearing.reconciliation.Bill;
import dev.payonce.gateway.clearing.reconciliation.IncomingBill;
import dev.payonce.gateway.clearing.reconciliation.Reconciliation;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.schema.Text;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.bill.BillKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "bill",
        description = "Inspects, uploads, imports, fetches and lists the providers' daily bills.",
        subcommands = InspectCommand.class)
final class BillCommand {
    private static final int LISTED = 100;

    private record Listed(
            long id,
            LocalDate date,
            Provider provider,
            String account,
            BillKind kind,
            long rows,
            long paymentsTotal,
            long refundsTotal,
            long fees,
            long differing) {
        static Listed of(Bill bill) {
            return new Listed(
                    bill.id(),
                    bill.date(),
                    bill.provider(),
                    bill.account(),
                    bill.kind(),
                    bill.rows(),
                    bill.paymentsTotal(),
                    bill.refundsTotal(),
                    bill.fees(),
                    bill.differing());
        }
    }

    @Spec
    private CommandSpec command;

    /** A bill's file, and what it may leave unsaid. */
    static final class Given {
        @Parameters(paramLabel = "FILE", description = "As the provider gave it, or saved again.")
        private Path file;

        @Option(names = "--date", paramLabel = "DATE", description = "The business day, if the file does not say.")
        private @Nullable String date;

        @Option(names = "--account", paramLabel = "ID", description = "The provider account, if the file does not say.")
        private @Nullable String account;

        @Nullable
        LocalDate day() {
            return date == null ? null : Text.date("--date", date);
        }

        String name() {
            return String.valueOf(file.getFileName());
        }
    }

    @Command(name = "upload", description = "Has a running gateway reconcile a bill, through its API. Safe to repeat.")
    void upload(@Mixin Given given, @Mixin Output output, @Mixin Remote remote) throws IOException {
        if (!Files.isRegularFile(given.file)) {
            throw Refusal.invalid(given.file.toString(), "is not a file");
        }
        var upload = new Upload().name(given.name());
        Optional.ofNullable(given.day()).ifPresent(upload::date);
        Optional.ofNullable(given.account).ifPresent(upload::account);
        output.one(
                remote.asMerchant().reconciliation().upload(given.file, upload).orThrow());
    }

    @Command(name = "import", description = "Reconciles a bill on the database, for any merchant. Safe to repeat.")
    void take(@Mixin Given given, @Mixin Books books, @Mixin Output output) throws IOException {
        LocalDate day = given.day();
        Created<Bill> bill = books.open((areas, merchant) -> {
            var arrival = new IncomingBill(merchant, given.file, given.name(), Books.credential(), given.account, day);
            try (ProgressLine progress = progress()) {
                return areas.clearing.importer.take(arrival, progress::show);
            }
        });
        if (bill.replayed()) {
            command.commandLine().getErr().println("This bill was already reconciled. Nothing has changed.");
        }
        output.one(bill.resource());
    }

    @Command(name = "fetch", description = "Fetches and reconciles a day now, and lists the accounts that are left.")
    int fetch(
            @Parameters(paramLabel = "DATE", description = "The business day.") String date,
            @Mixin Books books,
            @Mixin Output output)
            throws IOException {
        LocalDate day = Text.date("DATE", date);
        List<Reconciliation.Outstanding> left = books.open((areas, merchant) -> {
            try (ProgressLine progress = progress()) {
                return areas.clearing.reconciliation.fetchAndReconcile(merchant, day, progress::show);
            }
        });
        if (left.isEmpty()) {
            output.remark("Every account's bills for " + day + " are reconciled.");
            output.onlyJson(left);
        } else {
            output.many(left);
        }
        return left.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    @Command(name = "list", description = "Lists the latest " + LISTED + " reconciled bills.")
    void list(@Mixin Books books, @Mixin Output output) throws IOException {
        output.many(books.open((areas, merchant) -> areas.clearing
                .bills
                .list(merchant, null, Long.MAX_VALUE, LISTED)
                .map(Listed::of)
                .data()));
    }

    private ProgressLine progress() {
        return new ProgressLine("Reconciling", command.commandLine().getErr());
    }
}
