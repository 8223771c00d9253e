package dev.payonce.gateway.app.cli;

import dev.payonce.client.Switch;
import dev.payonce.client.Switches;
import dev.payonce.gateway.infra.schema.Text;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

@Command(name = "switch", description = "Shows and sets the switches. It takes an operator's key.")
final class SwitchCommands {
    private record Listed(
            String name, @Nullable String setBy, @Nullable String revertAt, String value) {
        static Listed of(Switch each) {
            return new Listed(each.name(), each.setBy(), Answers.time(each.revertAt()), Json.write(each.value()));
        }
    }

    /** Which switch, and whose. */
    static final class Named {
        @Parameters(index = "0", paramLabel = "NAME", description = "As in the list.")
        private String name;

        @Option(names = "--merchant", paramLabel = "ID", description = "This merchant's own. Default: everyone's.")
        private @Nullable Long merchant;

        @Mixin
        private Remote remote;

        String name() {
            return Text.number("NAME", name);
        }

        Switches switches() throws IOException {
            return remote.asOperator().switches(merchant);
        }
    }

    /** What goes on the record of changes, beside the key. */
    static final class Grounds {
        @Option(
                names = "--reason",
                paramLabel = "TEXT",
                required = true,
                description = "Why, for the record of changes.")
        private String reason;

        @Option(names = "--alert", paramLabel = "ID", description = "The alert that this answers.")
        private @Nullable String alert;

        @Option(
                names = "--for",
                paramLabel = "TIME",
                description = "Goes back by itself after that, such as 30m or 2h.")
        private @Nullable Duration lasting;

        @Option(names = "--if-version", paramLabel = "N", description = "Refuses if someone has changed it since.")
        private @Nullable Long version;

        dev.payonce.client.Why change() {
            var change = new dev.payonce.client.Why(reason);
            Optional.ofNullable(alert).ifPresent(change::alert);
            Optional.ofNullable(lasting).map(Instant.now()::plus).ifPresent(change::revertAt);
            Optional.ofNullable(version).ifPresent(change::ifVersion);
            return change;
        }
    }

    @Command(name = "list", description = "Lists every switch, and who set it.")
    void list(@Mixin Output output, @Mixin Remote remote) throws IOException {
        output.many(remote.asOperator().switches(null).list(), Listed::of);
    }

    @Command(name = "show", description = "Shows one switch, with its meaning and its normal value.")
    void show(@Mixin Named named, @Mixin Output output) throws IOException {
        output.one(named.switches().get(named.name()));
    }

    @Command(name = "set", description = "Sets a switch, on every node and on the record.")
    void set(
            @Mixin Named named,
            @Parameters(index = "1", paramLabel = "VALUE", description = "As JSON, such as 1 or false.") String value,
            @Mixin Grounds grounds,
            @Mixin Output output)
            throws IOException {
        output.one(named.switches()
                .set(named.name(), parse(value), grounds.change())
                .orThrow());
    }

    @Command(name = "clear", description = "Puts a switch back to normal.")
    void clear(@Mixin Named named, @Mixin Grounds grounds, @Mixin Output output) throws IOException {
        output.one(named.switches().clear(named.name(), grounds.change()).orThrow());
    }

    private static Object parse(String value) {
        try {
            return Json.MAPPER.readValue(value, JsonNode.class);
        } catch (JacksonException _) {
            throw Refusal.invalid("VALUE", "must be JSON, such as 1, false or '{\"bp\": 100}'");
        }
    }
}
