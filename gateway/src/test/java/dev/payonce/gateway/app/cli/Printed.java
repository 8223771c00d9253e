package dev.payonce.gateway.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.infra.value.Json;
import java.io.PrintWriter;
import java.io.StringWriter;
import picocli.CommandLine;
import tools.jackson.databind.JsonNode;

/** What a command printed when it was run in this JVM. */
record Printed(String out, String err) {
    static Printed by(CommandLine command, String[] words, int status) {
        var out = new StringWriter();
        var err = new StringWriter();
        int actual = command.setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(words);
        assertThat(actual).as("%s%n%s%s", String.join(" ", words), out, err).isEqualTo(status);
        return new Printed(out.toString(), err.toString());
    }

    JsonNode json() {
        return Json.MAPPER.readTree(out);
    }
}
