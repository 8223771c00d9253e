package dev.payonce.gateway.acquiring.compliance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.fuzz.Target;
import java.io.IOException;
import java.util.List;

/** A file is refused, or gives names that can be stored. */
public final class OfacTarget implements Target {
    @Override
    public List<byte[]> seeds() {
        String sdn = "36,\"EXAMPLE, Émile\",\"individual\",\"A] [B\"" + ",-0- ".repeat(8) + "\r\n\u001a";
        return List.of(
                Target.choosing(0, sdn.getBytes(UTF_8)),
                Target.choosing(1, "36,12,\"aka\",\"AL-EXAMPLE 示例\",-0- \r\n".getBytes(UTF_8)));
    }

    @Override
    public boolean take(byte[] input) throws IOException {
        OfacFile kind = Target.choice(input) % 2 == 0 ? OfacFile.SDN : OfacFile.ALT;
        return Target.readOrRefuse(
                "list",
                Target.rest(input),
                file -> assertThat(kind.read(file))
                        .isNotEmpty()
                        .allSatisfy(listed ->
                                assertThat(listed.toString() + listed.name()).doesNotContain("\0")));
    }
}
