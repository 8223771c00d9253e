package dev.payonce.gateway.acquiring.fx;

import static dev.payonce.gateway.support.Http.fields;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The installation's rates and list, which all tests share, and a merchant's own cross-border rules. */
public final class Border {
    public static final Map<String, Object> PAYER = Map.of("name", "Testa Payerson", "country", "CN");
    public static final String SUSPECT = "Éxampla Villainova";
    public static final String SDN = """
            11,"VILLAINOVA, Exampla","individual","TEST] [TEST2",-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,"DOB 01 Jan 1900."\r
            12,"NONESUCH SMUGGLING CO., LTD.",-0- ,"TEST",-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0- \r
            \u001a""";
    public static final String ALT = "11,501,\"aka\",\"NOBODYKOVA, Fictia\",-0- \r\n\u001a";

    public static final Http ADMIN = new Http(
            Stage.FIRST.url(),
            Stage.FIRST
                    .areas()
                    .core
                    .keys
                    .create(Shop.AUTHOR, null, "border", Set.of(Scope.ADMIN), false)
                    .key());

    static {
        setRate("JPY", "0.0475").expect(200);
        setRate("KWD", "23.25").expect(200);
        importList("sdn", SDN).expect(200);
        importList("alt", ALT).expect(200);
    }

    private Border() {}

    public static Answer setRate(String currency, Object rate, Object... more) {
        Map<String, Object> body = fields("rate", rate);
        body.putAll(fields(more));
        return ADMIN.send("PUT", "/v1/admin/rates/" + currency, Json.MAPPER.writeValueAsBytes(body));
    }

    public static Answer importList(String file, String content) {
        return ADMIN.send("PUT", "/v1/admin/sanctions-list/" + file, content.getBytes(UTF_8));
    }

    public static Answer set(Shop shop, String name, Object value) {
        Answer answer = ADMIN.send(
                "PUT",
                "/v1/admin/merchants/" + shop.id + "/switches/" + name,
                Json.MAPPER.writeValueAsBytes(fields("value", value, "reason", "For a test")));
        Stage.SECOND.areas().core.switches.refresh();
        return answer;
    }

    public static void setMargin(Shop shop, int bp, Object... byCurrency) {
        set(shop, "fx_margin", fields("bp", bp, "by_currency", fields(byCurrency)))
                .expect(200);
    }

    /** The fields that price a sale in a currency, for a payer who is on no list. */
    public static Object[] priced(long amount, String currency, Object... more) {
        Object[] usual = {"amount", amount, "currency", currency, "payer", PAYER};
        return Stream.concat(Arrays.stream(usual), Arrays.stream(more)).toArray();
    }

    public static Answer decide(Shop shop, String orderNo, String outcome) {
        return ADMIN.post(
                "/v1/admin/reviews/" + review(shop, orderNo).required("id").asString() + "/decision",
                fields("outcome", outcome, "decided_by", "Compliance", "reason", "Compared the dates of birth"));
    }

    public static JsonNode review(Shop shop, String orderNo) {
        return ADMIN.all("/v1/admin/reviews?limit=3").stream()
                .filter(review -> review.required("merchant").asLong() == shop.id.value()
                        && review.required("order_no").asString().equals(orderNo))
                .findFirst()
                .orElseThrow();
    }

    public static List<String> hops(Shop shop, String orderNo) {
        return shop.log(orderNo).list("timeline").stream()
                .map(hop -> hop.required("name").asString())
                .toList();
    }
}
