package dev.payonce.gateway.app.cli;

import dev.payonce.client.SearchHit;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "find", description = "Says what a number is, whether yours or a provider's. Exits 1 if nothing.")
final class FindCommand implements Callable<Integer> {
    @Parameters(paramLabel = "NUMBER", description = "The whole of it, as on a payer's receipt.")
    private String number;

    @Mixin
    private Output output;

    @Mixin
    private Remote remote;

    @Override
    public Integer call() throws IOException {
        List<SearchHit> hits = remote.asMerchant().reports().search(number);
        output.many(hits);
        return hits.isEmpty() ? ExitCode.SOFTWARE : ExitCode.OK;
    }
}
