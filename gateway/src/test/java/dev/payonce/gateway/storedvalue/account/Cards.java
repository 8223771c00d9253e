package dev.payonce.gateway.storedvalue.account;

import static dev.payonce.gateway.support.Http.fields;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.clearing.settlement.Office;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Receiver;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** A shop's member cards, worked through the API of one node. */
record Cards(Shop shop, Http api) {
    Cards(Shop shop) {
        this(shop, shop.api);
    }

    /** Even callers use the first node, and odd ones the second. */
    Cards node(int caller) {
        return new Cards(shop, shop.at(caller % 2 == 0 ? Stage.FIRST : Stage.SECOND));
    }

    AccountId id(String accountNo) {
        return new AccountId(shop.id, accountNo);
    }

    Answer open(String accountNo, Object... more) {
        return post("/v1/accounts", fields("account_no", accountNo, "currency", "CNY"), more);
    }

    void funded(String accountNo, long amount, Object... more) {
        open(accountNo, more).expect(201);
        topUp("first-" + accountNo, accountNo, amount).expect(201);
    }

    Answer topUp(String topUpNo, String accountNo, long amount, Object... more) {
        return post("/v1/top-ups", fields("top_up_no", topUpNo, "account_no", accountNo, "amount", amount), more);
    }

    Answer withdraw(String withdrawalNo, String accountNo, long amount) {
        return api.post(
                "/v1/withdrawals", fields("withdrawal_no", withdrawalNo, "account_no", accountNo, "amount", amount));
    }

    Answer hold(String holdNo, String accountNo, long amount, Object... more) {
        return post("/v1/holds", fields("hold_no", holdNo, "account_no", accountNo, "amount", amount), more);
    }

    Answer end(String holdNo, String how, Object... body) {
        return api.post("/v1/holds/" + holdNo + "/" + how, fields(body));
    }

    void spend(String holdNo, String accountNo, long amount) {
        hold(holdNo, accountNo, amount).expect(201);
        end(holdNo, "capture").expect(200);
    }

    Answer act(String accountNo, String action, Object... body) {
        return api.post("/v1/accounts/" + accountNo + "/" + action, fields(body));
    }

    Answer limit(String accountNo, Object... body) {
        return api.send("PUT", "/v1/accounts/" + accountNo + "/limits", Json.MAPPER.writeValueAsBytes(fields(body)));
    }

    Answer get(String accountNo) {
        return api.get("/v1/accounts/" + accountNo).expect(200);
    }

    /** Status, balance, held and credit used. */
    String standing(String accountNo) {
        return Office.lines(List.of(get(accountNo).json()), "status", "balance", "held", "credit_used")
                .getFirst();
    }

    /** Oldest first: kind, reference and amount, and then the balance, held and credit used that they left. */
    List<String> statement(String accountNo) {
        List<JsonNode> lines = api.all("/v1/accounts/" + accountNo + "/statement?limit=3");
        return Office.lines(lines.reversed(), "kind", "reference", "amount", "balance", "held", "credit_used");
    }

    void awaitEvents(String accountNo, String... types) {
        Shop.eventually(() -> assertThat(shop.receiver.all().stream()
                        .filter(event ->
                                event.data().path("account_no").asString().equals(accountNo))
                        .collect(Collectors.toMap(Receiver.Received::id, Receiver.Received::type, (type, _) -> type))
                        .values())
                .containsExactlyInAnyOrder(types));
    }

    static void refused(Answer answer, int status, String code) {
        assertThat(answer.expect(status).get("code")).isEqualTo(code);
    }

    private Answer post(String path, Map<String, Object> body, Object... more) {
        body.putAll(fields(more));
        return api.post(path, body);
    }
}
