package dev.payonce.gateway.app.demo;

import static dev.payonce.gateway.core.api.Scope.PAY;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Response;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Json;
import java.net.URLEncoder;
import tools.jackson.databind.JsonNode;

/** Passes the pretend phone's few calls, and no others, on to the sandbox. */
record DemoPhone(SandboxClient sandbox) {
    private static final int MAX_CHARS = 512;

    record PayCodeRequest(
            @TextLine(MAX_CHARS) String provider,
            @TextLine(MAX_CHARS) String behaviour) {}

    record Scan(
            @TextLine(MAX_CHARS) String qrCode,
            @TextLine(MAX_CHARS) String callback) {}

    @Http("POST /demo/pay-codes")
    @Allow(PAY)
    Response<JsonNode> showPayCode(PayCodeRequest request) {
        return passOn(sandbox.post("pay-codes", request));
    }

    @Http("POST /demo/scans")
    @Allow(PAY)
    Response<JsonNode> scan(Scan scan) {
        return passOn(sandbox.post("scans", scan));
    }

    @Http("GET /demo/trades/{number}")
    @Allow(PAY)
    Response<JsonNode> listTrades(String number) {
        return passOn(sandbox.get("trades?number=" + URLEncoder.encode(number, UTF_8)));
    }

    private static Response<JsonNode> passOn(Reply reply) {
        return new Response.Json<>(reply.status(), Json.MAPPER.readTree(reply.body()));
    }
}
