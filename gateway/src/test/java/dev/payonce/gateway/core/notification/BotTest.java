package dev.payonce.gateway.core.notification;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.infra.outbound.Reply;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BotTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            WECOM    | {"errcode":45009,"errmsg":"api freq out of limit"} | 60
            DINGTALK | {"errcode":130101,"errmsg":"send too fast"}        | 600
            FEISHU   | {"code":11232,"msg":"frequency limited"}           | 4
            FEISHU   | {"errcode":0}                                      | 4
            DINGTALK | <html>Sign in</html>                               | 4
            WECOM    | ''                                                 | 4
            """)
    void anythingButTheBotsOwnZeroIsAFailure(Destination.Format format, String body, long pauseSeconds) {
        assertThat(Bot.failure(format, new Reply(200, Map.of(), body.getBytes(UTF_8))))
                .map(Bot.Failure::pause)
                .contains(Duration.ofSeconds(pauseSeconds));
    }
}
