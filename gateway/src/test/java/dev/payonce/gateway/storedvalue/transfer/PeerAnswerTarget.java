package dev.payonce.gateway.storedvalue.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.fuzz.Target;
import dev.payonce.gateway.infra.value.Json;
import java.util.List;
import tools.jackson.core.JacksonException;

/** A peer's answer is read, or fails in the two ways that its callers catch. No changed answer passes as signed. */
public final class PeerAnswerTarget implements Target {
    private static final String STANDING = """
            {"number":"T1","state":"refused","id":"I1","amount":700,"currency":"CNY","code":"expired"}""";
    private static final String PAGE = """
            {"date":"2027-01-01","next":"a","rows":[{"direction":"sent","number":"T1","id":"I1","amount":700,\
            "currency":"CNY","booked_at":"2027-01-01T08:00:00+08:00"}]}""";
    private static final SigningKey KEY = SigningKey.generate();
    private static final String SIGNED = KEY.sign(STANDING.getBytes(UTF_8)) + "\n" + STANDING;

    @Override
    public List<byte[]> seeds() {
        return List.of(
                Target.choosing(0, STANDING.getBytes(UTF_8)),
                Target.choosing(1, PAGE.getBytes(UTF_8)),
                Target.choosing(2, new byte[3]));
    }

    @Override
    public boolean take(byte[] input) {
        byte[] rest = Target.rest(input);
        return switch (Target.choice(input) % 3) {
            case 0 -> readsAsStanding(new String(rest, UTF_8));
            case 1 -> readsAsPage(new String(rest, UTF_8));
            default -> isSigned(Target.spliced(SIGNED, rest).split("\n", 2));
        };
    }

    private static boolean readsAsStanding(String answer) {
        try {
            PeerAnswer standing = PeerAnswer.read(Json.MAPPER.readTree(answer));
            assertThat(standing.outcome()).isNotNull();
            assertThat(standing.echo().amount().minor()).isPositive();
            return true;
        } catch (JacksonException | IllegalArgumentException _) {
            return false;
        }
    }

    private static boolean readsAsPage(String answer) {
        try {
            assertThat(StatementPage.read(answer).rows()).allMatch(line -> line.amount() > 0);
            return true;
        } catch (IllegalArgumentException _) {
            return false;
        }
    }

    private static boolean isSigned(String[] parts) {
        boolean signed = parts.length == 2 && SigningKey.verifies(KEY.publicKey(), parts[1].getBytes(UTF_8), parts[0]);
        assertThat(!signed || parts[1].equals(STANDING)).isTrue();
        return signed;
    }
}
