package dev.payonce.gateway.upgrade;

import static dev.payonce.gateway.upgrade.Caller.json;
import static dev.payonce.gateway.upgrade.Caller.text;
import static java.util.stream.Collectors.joining;

import dev.payonce.gateway.upgrade.Caller.Answer;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Locale;
import org.apache.commons.codec.binary.Base32;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import tools.jackson.databind.JsonNode;

/** A user of the console in the finance role, who has chosen a password and an authenticator and is signed in. */
final class Person {
    private static final String PASSWORD = "correct horse battery";
    private static final int STEP_SECONDS = 30;

    private final Caller stranger;
    private final String name;
    private final String authenticator;
    private Caller session;

    Person(Site site, String name) {
        this.name = name;
        stranger = site.visitor().with("PayOnce-CSRF", "none");
        JsonNode temporary = site.admin()
                .post("/v1/admin/users", "{'name':'%s','role':'finance'}", name)
                .get("temporary_password");
        JsonNode user = enter(stranger, "/console/session", json("{'name':'%s','password':%s}", name, temporary));
        authenticator = text(user, "offered_secret");
        enter(
                session,
                "/console/session/credentials",
                json("{'current_password':%s,'password':'%s','code':'%s'}", temporary, PASSWORD, code(0)));
    }

    Caller at(Shop shop) {
        return session.with("PayOnce-Merchant", shop.id);
    }

    /** With the next code, since each works once. */
    void signInAgain() {
        enter(stranger, "/console/session", json("{'name':'%s','password':'%s','code':'%s'}", name, PASSWORD, code(1)));
    }

    private JsonNode enter(Caller browser, String path, byte[] body) {
        Answer answer = browser.send("POST", path, body);
        JsonNode user = answer.ok().required("user");
        String cookies = answer.headers().allValues("Set-Cookie").stream()
                .map(cookie -> cookie.split(";", 2)[0])
                .collect(joining("; "));
        session = stranger.with("Cookie", cookies).with("PayOnce-CSRF", text(user, "csrf"));
        return user;
    }

    /** RFC 6238. */
    private String code(int stepsAhead) {
        long step = Instant.now().getEpochSecond() / STEP_SECONDS + stepsAhead;
        byte[] mac = new HmacUtils(HmacAlgorithms.HMAC_SHA_1, new Base32().decode(authenticator))
                .hmac(ByteBuffer.allocate(Long.BYTES).putLong(step).array());
        int number = ByteBuffer.wrap(mac).getInt(mac[mac.length - 1] & 0xF) & Integer.MAX_VALUE;
        return String.format(Locale.ROOT, "%06d", number % 1_000_000);
    }
}
