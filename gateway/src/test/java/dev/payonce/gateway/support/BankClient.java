package dev.payonce.gateway.support;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.eventually;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.support.Http.Answer;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Someone who keeps a bank's accounts, through its API. The bank has at most one peer, called {@link #PEER}. */
public record BankClient(Http api) {
    public static final String PEER = "other";

    /** With a key that can also reconcile. */
    public static BankClient of(Shop shop) {
        var scopes = EnumSet.complementOf(EnumSet.copyOf(Scope.INSTALLATION));
        return new BankClient(new Http(
                shop.api.base(),
                shop.areas
                        .core
                        .keys
                        .create(Shop.AUTHOR, shop.id, "accounts", scopes, false)
                        .key()));
    }

    public BankClient at(Stage.Node node) {
        return new BankClient(new Http(node.url(), api.key()));
    }

    public void open(String account, long balance) {
        api.post("/v1/accounts", fields("account_no", account, "currency", "CNY"))
                .expect(201);
        if (balance > 0) {
            api.post("/v1/top-ups", fields("top_up_no", account, "account_no", account, "amount", balance))
                    .expect(201);
        }
    }

    /** The account's balance, and how much of that is held. */
    public List<Long> funds(String account) {
        JsonNode read = api.get("/v1/accounts/" + account).expect(200).json();
        return List.of(read.required("balance").asLong(), read.required("held").asLong());
    }

    public Answer transfer(String number, String from, String to, long amount, Object... more) {
        Map<String, Object> terms =
                fields("transfer_no", number, "from_account", from, "to_account", to, "amount", amount);
        terms.putAll(fields(more));
        return api.post("/v1/transfers", terms);
    }

    /** A transfer to the peer. Its number is its remark too, so the line can tell its messages. */
    public Answer send(String number, String from, String to, long amount) {
        return transfer(number, from, to, amount, "to_peer", PEER, "remark", number);
    }

    public Answer cancel(String number) {
        return api.post("/v1/transfers/" + number + "/cancel", "");
    }

    public Answer get(String number) {
        return api.get("/v1/transfers/" + number).expect(200);
    }

    /** Waits for the end, and gives {@code succeeded} or the failure's code. */
    public String ending(String number) {
        Answer transfer = Stream.generate(
                        () -> api.get("/v1/transfers/" + number + "?wait=50").expect(200))
                .limit(3)
                .filter(read -> !read.get("status").equals("accepted"))
                .findFirst()
                .orElseThrow(() -> new AssertionError(number + " has not ended: " + messages(number)));

        return requireNonNullElse(transfer.get("failure_code"), transfer.get("status"));
    }

    /** Each message as its type and its outcome: "prepare prepared". */
    public List<String> messages(String number) {
        return api.get("/v1/transfers/" + number + "/log").expect(200).list("messages").stream()
                .map(step -> step.required("message").asString() + " "
                        + step.required("outcome").asString().split(":", 2)[0])
                .toList();
    }

    public void awaitMessage(String number, String message) {
        eventually(() -> assertThat(messages(number)).as(number).contains(message));
    }

    public Answer peer() {
        return api.get("/v1/peers/" + PEER).expect(200);
    }

    /** What the peer owes, and what is under way in and out. */
    public List<Long> position() {
        return peer().json()
                .required("position")
                .valueStream()
                .map(JsonNode::asLong)
                .toList();
    }

    public Answer addPeer() {
        return api.post("/v1/peers", fields("peer_no", PEER, "currency", "CNY"));
    }

    /** Links the peer, or changes these fields of its link. */
    public Answer link(Object... changed) {
        JsonNode now = peer().json();
        Map<String, Object> link = fields(
                "url",
                now.get("url"),
                "public_key",
                now.get("public_key"),
                "exposure_limit",
                now.get("exposure_limit"));
        link.putAll(fields(changed));
        return api.send("PUT", "/v1/peers/" + PEER + "/link", Json.MAPPER.writeValueAsBytes(link));
    }

    /** Links the other bank over a new line, which this bank's messages then take. */
    public FaultyLine lineTo(BankClient other, long exposureLimit) {
        addPeer();
        other.addPeer();
        Answer theirs = other.peer();
        var line = new FaultyLine(theirs.get("our_url"));
        link("url", line.url(), "public_key", theirs.get("our_public_key"), "exposure_limit", exposureLimit)
                .expect(200);
        return line;
    }
}
