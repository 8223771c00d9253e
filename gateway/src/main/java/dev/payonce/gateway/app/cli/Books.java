package dev.payonce.gateway.app.cli;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.infra.value.MerchantId;
import java.io.IOException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that name one merchant's books. */
final class Books {
    @Option(
            names = "--merchant",
            paramLabel = "NAME",
            required = true,
            description = "Which merchant." + MerchantCommands.WHICH)
    private String merchant;

    @Mixin
    private Location location;

    interface Work<T> {
        T run(Areas areas, MerchantId merchant) throws IOException;
    }

    <T> T open(Work<T> work) throws IOException {
        return location.orDemo()
                .open(areas ->
                        work.run(areas, Installation.merchant(areas, merchant).id()));
    }

    /** Who is at the command line, for the record. */
    static String credential() {
        return "command line of " + System.getProperty("user.name");
    }
}
