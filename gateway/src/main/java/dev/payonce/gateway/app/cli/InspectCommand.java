package dev.payonce.gateway.app.cli;

import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.bill.BillSummary;
import dev.payonce.gateway.providers.bill.Bills;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "inspect", description = "Checks a bill and prints its totals. It needs no server or database.")
final class InspectCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "A bill or a fund statement, of any provider or of the wallet.")
    private Path file;

    @Option(names = "--json", description = "Print JSON, with amounts in minor units.")
    private boolean json;

    @Spec
    private CommandSpec command;

    @Override
    public Integer call() throws IOException {
        BillSummary bill;
        try (var progress = new ProgressLine("Reading", command.commandLine().getErr())) {
            bill = Bills.read(file, _ -> {}, progress::show);
        }
        PrintWriter out = command.commandLine().getOut();
        out.println(json ? Json.write(bill) : describe(bill));
        out.flush();
        return ExitCode.OK;
    }

    private static String describe(BillSummary bill) {
        String provider =
                bill.provider().isInHouse() ? "Wallet" : bill.provider().title().english();
        return provider
                + (bill.kind() == BillKind.TRADES ? " trade bill" : " fund statement")
                + (bill.account() == null ? "" : " of account " + bill.account())
                + (bill.date() == null ? "" : " for " + bill.date())
                + line(bill, "Payments", bill.payments(), bill.paymentsTotal())
                + line(bill, "Refunds", bill.refunds(), bill.refundsTotal())
                + line(bill, "Fees", "", bill.fees())
                + (bill.others() == 0 ? "" : line(bill, "Other", bill.others(), bill.othersNet()));
    }

    private static String line(BillSummary bill, String name, Object count, long minor) {
        BigDecimal amount = BigDecimal.valueOf(minor, bill.currency().getDefaultFractionDigits());
        return String.format(Locale.ROOT, "%n%-9s %10s %16s %s", name, count, amount, bill.currency());
    }
}
