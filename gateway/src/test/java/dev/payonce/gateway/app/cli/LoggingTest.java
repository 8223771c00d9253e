package dev.payonce.gateway.app.cli;

import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.providers.channel.Routing;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Shop;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Test;

@Audited
class LoggingTest {
    @Test
    void aCallThatLearnsNothingIsLoggedWithItsOrderNumberAndWithoutItsPayCode() {
        var written = new ByteArrayOutputStream();
        var handler = new StreamHandler(written, new Logging.JsonLine());
        Logger log = Logger.getLogger(Routing.class.getName());
        log.setLevel(Level.INFO);
        log.addHandler(handler);
        try (var shop = new Shop(WECHAT)) {
            String code = Shop.payCode(WECHAT, "charge_then_error");
            shop.pay("in-the-log", "pay_code", code).expect(201);

            Shop.eventually(() -> {
                handler.flush();
                assertThat(written.toString(UTF_8).lines().map(Json.MAPPER::readTree))
                        .anyMatch(line -> line.path("order_no").asString("").equals("in-the-log")
                                && line.required("merchant").asLong() == shop.id.value()
                                && line.required("message").asString().contains("unknown"));
            });
            assertThat(written.toString(UTF_8)).doesNotContain(code);
        } finally {
            log.removeHandler(handler);
        }
    }

    @Test
    void textFromOutsideCannotForgeARecord() {
        String text = "奶茶\"}\n{\"level\":\"SEVERE\"\r\u0085";
        var record = new LogRecord(Level.WARNING, text);
        record.setThrown(new IOException(text));

        String line = new Logging.JsonLine().format(record);

        assertThat(line.strip()).matches("[ -~]+");
        assertThat(Json.MAPPER.readTree(line).required("message").asString()).isEqualTo(text);
        assertThat(Json.MAPPER.readTree(line).required("error").asString()).contains(text, "LoggingTest");
    }
}
