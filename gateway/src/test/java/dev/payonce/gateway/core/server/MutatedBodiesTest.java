package dev.payonce.gateway.core.server;

import static dev.payonce.gateway.support.Shop.sale;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@Audited
class MutatedBodiesTest {
    private static final long SEED = 1850;
    private static final int TRIES = 1000;
    private static final List<String> PIECES = List.of(
            "\"", "\\", "{", "}", "[", "]", ",", ":", "-", ".", "e9", "0", "99999999999", "null", "\\u0000", "\\ud83e");

    @Test
    void aMutatedBodyIsEitherRefusedByNameOrStoredJustAsItWasSent() {
        var random = new Random(SEED);
        var taken = new ArrayList<JsonNode>();
        try (var shop = new Shop(WECHAT)) {
            for (int i = 0; i < TRIES; i++) {
                String good = Json.write(sale(
                        "order" + i + "of" + i,
                        "payer_ref",
                        "payer" + i + "of" + i,
                        "metadata",
                        Map.of("a", List.of(7))));
                byte[] body = mutated(good, random);
                Answer answer = shop.api.send("POST", "/v1/payments", body);
                String story = new String(body, UTF_8) + " got " + answer.text();

                assertThat(answer.status()).as(story).isIn(201, 400, 422);
                if (answer.status() == 201) {
                    assertThat(answer.json().properties())
                            .as(story)
                            .containsAll(Json.MAPPER.readTree(body).properties());
                    taken.add(answer.json());
                } else {
                    assertThat(answer.get("field")).as(story).isNotNull();
                }
            }
            assertThat(taken).hasSizeBetween(TRIES / 50, TRIES / 2);
            assertThat(shop.api.all("/v1/payments?limit=200")).containsExactlyInAnyOrderElementsOf(taken);
        }
    }

    /** Replaces up to two bytes, at one or two places, with nothing, any byte, or a piece of JSON. */
    private static byte[] mutated(String good, Random random) {
        var bytes = new StringBuilder(new String(good.getBytes(UTF_8), ISO_8859_1));
        for (int edits = random.nextInt(1, 3); edits > 0; edits--) {
            int at = random.nextInt(bytes.length());
            String piece = switch (random.nextInt(3)) {
                case 0 -> "";
                case 1 -> Character.toString(random.nextInt(256));
                default -> PIECES.get(random.nextInt(PIECES.size()));
            };
            bytes.replace(at, at + random.nextInt(3), piece);
        }
        return bytes.toString().getBytes(ISO_8859_1);
    }
}
