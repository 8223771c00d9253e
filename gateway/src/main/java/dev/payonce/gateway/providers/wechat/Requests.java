package dev.payonce.gateway.providers.wechat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.Json;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.time.format.DateTimeFormatter;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** The bodies of requests. One instruction always gives the same body, or WeChat Pay would refuse a resend. */
record Requests(Credentials credentials, URI callbackUrl) {
    private static final int MAX_DESCRIPTION_BYTES = 127;
    private static final int MAX_REASON_BYTES = 80;
    private static final Pattern BEYOND_THREE_BYTES = Pattern.compile("[^\\x{0}-\\x{D7FF}\\x{E000}-\\x{FFFF}]");
    private static final DateTimeFormatter BEIJING_TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ssxxx").withZone(Beijing.ZONE);

    ObjectNode payCode(Dispatch dispatch, String payCode) {
        ObjectNode body = charge(dispatch, credentials.mainApp);
        body.putObject("payer").put("auth_code", payCode);
        // A store must be named, by any code of the merchant's choosing.
        body.putObject("scene_info").putObject("store_info").put("out_id", credentials.mchId);
        return body;
    }

    ObjectNode order(Dispatch dispatch, InstructionRequest.Order order) {
        ObjectNode body = charge(dispatch, credentials.app(order.flow()))
                .put("time_expire", BEIJING_TIME.format(order.expiresAt()))
                .put("notify_url", callbackUrl.toString());
        switch (order.flow()) {
            case IN_WALLET, MINI_PROGRAM ->
                body.putObject("payer").put("openid", order.payer().id());
            case MOBILE_WEB ->
                body.putObject("scene_info")
                        .put("payer_client_ip", order.payer().ip())
                        .putObject("h5_info")
                        .put("type", "Wap");
            case QR, DESKTOP_WEB, APP -> {}
        }
        return body;
    }

    private ObjectNode charge(Dispatch dispatch, Credentials.App app) {
        Instruction charge = dispatch.instruction();
        ObjectNode body = merchant()
                .put("appid", app.id)
                .put("out_trade_no", charge.no().value())
                .put("description", fit(dispatch.subject(), MAX_DESCRIPTION_BYTES))
                .put("attach", charge.reference());
        body.putObject("amount")
                .put("total", charge.amount().minor())
                .put("currency", charge.amount().currency().getCurrencyCode());
        return body;
    }

    ObjectNode refund(Dispatch dispatch, InstructionRequest.Refund request) {
        Instruction refund = dispatch.instruction();
        ObjectNode body = Json.MAPPER
                .createObjectNode()
                .put("out_trade_no", request.charge().value())
                .put("out_refund_no", refund.no().value())
                .put("notify_url", callbackUrl.toString());
        if (request.reason() != null && !request.reason().isBlank()) {
            body.put("reason", fit(request.reason(), MAX_REASON_BYTES));
        }
        body.putObject("amount")
                .put("refund", refund.amount().minor())
                .put("total", requireNonNull(dispatch.charge()).amount().minor())
                .put("currency", refund.amount().currency().getCurrencyCode());
        return body;
    }

    /** The whole of a close, and the start of a charge or a reversal. */
    ObjectNode merchant() {
        return Json.MAPPER.createObjectNode().put("mchid", credentials.mchId);
    }

    ObjectNode reverse() {
        return merchant().put("appid", credentials.mainApp.id);
    }

    /** WeChat Pay refuses a whole request over text that is too long, or holds a four-byte character such as emoji. */
    static String fit(String text, int maxBytes) {
        CharBuffer chars = CharBuffer.wrap(BEYOND_THREE_BYTES.matcher(text).replaceAll("?"));
        UTF_8.newEncoder().encode(chars, ByteBuffer.allocate(maxBytes), true);
        return chars.flip().toString();
    }
}
