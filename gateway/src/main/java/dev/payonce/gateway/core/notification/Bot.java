package dev.payonce.gateway.core.notification;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.Json;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The group bots of DingTalk, WeCom and Feishu: how each wants a text signed, and how it says no inside a 200. */
final class Bot {
    /** Fifteen messages a minute. DingTalk and WeCom allow twenty, and Feishu a hundred. */
    static final Duration PAUSE = Duration.ofSeconds(4);

    private static final Set<Long> DINGTALK_TOO_FAST = Set.of(130_101L, 410_100L);
    private static final long WECOM_TOO_FAST = 45_009;

    record Request(URI url, String body) {}

    /** {@code pause} is the least time for which the receiver must be left alone. */
    record Failure(String cause, Duration pause) {}

    private Bot() {}

    static Request request(Destination to, String text, Instant now) {
        String secret = to.secret();
        if (to.format() == Destination.Format.FEISHU) {
            var body = new HashMap<String, Object>(Map.of("msg_type", "text", "content", Map.of("text", text)));
            if (secret != null) {
                // The text to be signed is used as the key, over an empty message.
                body.put("timestamp", Long.toString(now.getEpochSecond()));
                body.put("sign", sign(now.getEpochSecond() + "\n" + secret, ""));
            }
            return new Request(to.url(), Json.write(body));
        }
        URI url = to.url();
        if (secret != null) {
            String signature = URLEncoder.encode(sign(secret, now.toEpochMilli() + "\n" + secret), UTF_8);
            String joint = url.getRawQuery() == null ? "?" : "&";
            url = URI.create(url + joint + "timestamp=" + now.toEpochMilli() + "&sign=" + signature);
        }
        return new Request(url, Json.write(Map.of("msgtype", "text", "text", Map.of("content", text))));
    }

    private static String sign(String key, String message) {
        return Base64.getEncoder().encodeToString(Vault.hmac(key.getBytes(UTF_8), message.getBytes(UTF_8)));
    }

    /** Only a code of 0 is success. */
    static Optional<Failure> failure(Destination.Format format, Reply reply) {
        JsonNode answer;
        try {
            answer = Json.MAPPER.readTree(reply.body());
        } catch (JacksonException _) {
            answer = Json.MAPPER.missingNode();
        }
        boolean feishu = format == Destination.Format.FEISHU;
        JsonNode code = answer.path(feishu ? "code" : "errcode");
        if (!code.isIntegralNumber() || !code.canConvertToLong()) {
            return Optional.of(new Failure("HTTP " + reply.status() + ", and not a bot's answer", PAUSE));
        }
        String cause = code + " " + answer.path(feishu ? "msg" : "errmsg").stringValue("");
        return code.longValue() == 0 ? Optional.empty() : Optional.of(new Failure(cause, pauseAfter(code.longValue())));
    }

    private static Duration pauseAfter(long code) {
        if (DINGTALK_TOO_FAST.contains(code)) {
            return Duration.ofMinutes(10);
        }
        return code == WECOM_TOO_FAST ? Duration.ofMinutes(1) : PAUSE;
    }
}
