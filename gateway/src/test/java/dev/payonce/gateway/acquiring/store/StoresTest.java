package dev.payonce.gateway.acquiring.store;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.net.URI;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@Audited
class StoresTest {
    private static final String NORTH = "/v1/stores/north";
    private static final String TABLE = NORTH + "/terminals/t1";

    private final Shop shop = new Shop(WECHAT);
    private final Http api = shop.api;

    @BeforeEach
    void openStore() {
        store("north", "北店").expect(201);
        terminal("north", "t1", "table").expect(201);
    }

    @AfterEach
    void close() {
        shop.close();
    }

    @Test
    void aRepeatedCreateFindsTheStoreAsItStandsAndOtherTermsAreRefused() {
        patch(NORTH, "name", "North").expect(200);

        Answer again = store("north", "北店").expect(200);

        assertThat(again.headers().firstValue("Idempotent-Replayed")).hasValue("true");
        assertThat(again.get("name")).isEqualTo("North");
        assertThat(store("north", "other").expect(422).get("field")).isEqualTo("name");
        assertThat(terminal("north", "t1", "till").expect(422).get("field")).isEqualTo("kind");
        store("south", "南店").expect(201);
        assertThat(terminal("south", "t1", "table").expect(422).get("field")).isEqualTo("store_no");
        terminal("west", "t2", "table").expect(404);
        api.get("/v1/stores/south/terminals/t1").expect(404);
    }

    @Test
    void identicalCreatesOnTwoNodesMakeOneStore() {
        List<Answer> answers = Shop.atOnce(
                4,
                i -> shop.at(i % 2 == 0 ? Stage.FIRST : Stage.SECOND)
                        .post("/v1/stores", fields("store_no", "raced", "name", "Raced")));

        assertThat(answers).extracting(Answer::status).containsExactlyInAnyOrder(201, 200, 200, 200);
        assertThat(answers.stream()
                        .map(answer -> URI.create(answer.get("code_url")).getPath())
                        .distinct())
                .hasSize(1);
    }

    @Test
    void listsComeInPages() {
        store("south", "南店").expect(201);
        terminal("south", "t2", "till").expect(201);

        Answer first = api.get("/v1/stores?limit=1").expect(200);
        Answer second =
                api.get("/v1/stores?limit=1&cursor=" + first.get("next")).expect(200);

        assertThat(first.get("/data/0/store_no")).isEqualTo("north");
        assertThat(second.get("/data/0/store_no")).isEqualTo("south");
        assertThat(second.get("next")).isNull();
        assertThat(api.get("/v1/stores/south/terminals").list("data"))
                .extracting(terminal -> terminal.required("terminal_no").asString())
                .containsExactly("t2");
    }

    @Test
    void aRegisteredTerminalBringsItsStoreAndAnyOtherIsFreeText() {
        store("south", "南店").expect(201);

        assertThat(shop.paid("a", WECHAT, "terminal", "t1").get("store")).isEqualTo("north");
        assertThat(shop.paid("b", WECHAT, "terminal", "柜台 9").get("store")).isNull();
        assertThat(shop.paid("c", WECHAT, "terminal", "柜台 9", "store", "south").get("store"))
                .isEqualTo("south");
        assertThat(shop.pay("d", "store", "west").expect(422).get("code")).isEqualTo("unknown_store");
        assertThat(shop.pay("d", "store", "south", "terminal", "t1").expect(422).get("code"))
                .isEqualTo("store_differs");
    }

    @Test
    void aDisabledStoreTakesNoNewPaymentOnAnyNodeButStillAnswersARepeat() {
        shop.paid("before", WECHAT, "terminal", "t1");
        Http second = shop.at(Stage.SECOND);
        assertThat(second.get(NORTH).get("enabled")).isEqualTo("true");

        patch(NORTH, "enabled", false).expect(200);

        eventually(() -> assertThat(second.get(NORTH).get("enabled")).isEqualTo("false"));
        assertThat(second.post("/v1/payments", Shop.sale("after", "terminal", "t1"))
                        .expect(409)
                        .get("code"))
                .isEqualTo("disabled");
        assertThat(shop.pay("before", "terminal", "t1").expect(200).get("status"))
                .isEqualTo("paid");
        patch(NORTH, "enabled", true).expect(200);
        patch(TABLE, "enabled", false).expect(200);
        shop.pay("after", "terminal", "t1").expect(409);
        shop.pay("after", "store", "north").expect(201);
    }

    @Test
    void aTillHasNoPrintedCode() {
        assertThat(terminal("north", "counter", "till").expect(201).get("code_url"))
                .isNull();
        api.get(NORTH + "/terminals/counter/code.png").expect(404);
        api.post(NORTH + "/terminals/counter/replace-code", "").expect(404);
    }

    @Test
    void aTillsKeyReadsAndFollowsOneStoreAndChangesNothing() {
        var till = new Http(
                api.base(),
                shop.areas
                        .core
                        .keys
                        .create(Shop.AUTHOR, shop.id, "till", Set.of(Scope.PAY), false)
                        .key());

        till.get(NORTH).expect(200);
        till.get(NORTH + "/paid").expect(200);
        assertThat(till.get(TABLE + "/code.svg").expect(200).text()).startsWith("<svg");
        till.get("/v1/stores").expect(403);
        till.post("/v1/stores", fields("store_no", "x", "name", "x")).expect(403);
        till.send("PATCH", NORTH, "{}".getBytes(UTF_8)).expect(403);
        till.post(NORTH + "/replace-code", "").expect(403);
    }

    @Test
    void anotherMerchantSeesNothingOfTheStore() {
        shop.paid("ours", WECHAT, "store", "north");
        try (var other = new Shop(WECHAT)) {
            for (String path : List.of(NORTH, TABLE, NORTH + "/paid", NORTH + "/code.png", NORTH + "/terminals")) {
                other.api.get(path).expect(404);
            }
            other.api.post(NORTH + "/replace-code", "").expect(404);
            other.pay("theirs", "store", "north").expect(422);
            assertThat(other.pay("theirs", "terminal", "t1").expect(201).get("store"))
                    .isNull();

            other.api
                    .post("/v1/stores", fields("store_no", "north", "name", "Theirs"))
                    .expect(201);
            assertThat(other.api.get(NORTH + "/paid").list("data")).isEmpty();
        }
    }

    private Answer store(String storeNo, String name) {
        return api.post("/v1/stores", fields("store_no", storeNo, "name", name));
    }

    private Answer terminal(String storeNo, String terminalNo, String kind) {
        return api.post(
                "/v1/stores/" + storeNo + "/terminals", fields("terminal_no", terminalNo, "kind", kind, "name", "A1"));
    }

    private Answer patch(String path, Object... change) {
        return api.send("PATCH", path, Json.MAPPER.writeValueAsBytes(fields(change)));
    }
}
