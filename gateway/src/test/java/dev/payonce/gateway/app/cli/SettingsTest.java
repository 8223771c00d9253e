package dev.payonce.gateway.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.core.webhook.Network;
import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.Driver;

class SettingsTest {
    @TempDir
    Path folder;

    @Test
    void theDefaultsAreLoopbackWithNothingPrivateAllowed() throws IOException {
        Settings settings = read("", Map.of("PAYONCE_SAMPLES", "x", "PAYONCE_JAVA_OPTS", "x", "PORT", "x"), null);
        assertThat(settings.publicUrl(settings.port())).hasToString("http://127.0.0.1:8080");
        assertThat(settings.webhookNetworks()).isEmpty();
        assertThat(settings.database()).isNull();
        assertThat(settings.masterKey()).isNull();
    }

    @Test
    void aFlagBeatsTheEnvironmentWhichBeatsTheFile() throws IOException {
        assertThat(read("port=1", Map.of(), null).port()).isEqualTo(1);
        assertThat(read("port=1", Map.of("PAYONCE_PORT", "2"), null).port()).isEqualTo(2);
        assertThat(read("port=1", Map.of("PAYONCE_PORT", "2"), "3").port()).isEqualTo(3);
    }

    @Test
    void aFileSavedOnWindowsIsRead() throws IOException {
        Settings settings = read(
                "\uFEFFport = 81 \r\n# 注释\r\npublic_url=https://pay.example.com/\t\r\n"
                        + "webhook_networks=10.1.0.0/16, ::1\r\ntls_certificate=证书.pem \r\ntls_key=key.pem",
                Map.of(),
                null);
        assertThat(settings.port()).isEqualTo(81);
        assertThat(settings.publicUrl()).hasToString("https://pay.example.com");
        assertThat(settings.webhookNetworks()).containsExactly(Network.parse("10.1.0.0/16"), Network.parse("::1"));
        assertThat(settings.tls()).isEqualTo(new TlsFiles(folder.resolve("证书.pem"), folder.resolve("key.pem")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            prot=80                                   | prot (in .*a.properties) is not a setting
            port=65536                                | port (in .*) must be a whole number
            port=80;port=81                           | port (in .*) is set twice
            host=pay.example.com                      | host (in .*) must be an IP address
            host=0.0.0.0                              | public_url is needed
            public_url=pay.example.com                | public_url (in .*) must be an http
            public_url=https://pay.example.com?a      | public_url (in .*) must have no
            webhook_networks=10.0.0.0/33              | webhook_networks (in .*) must list
            tls_key=key.pem                           | must be given together
            master_key=hunter2                        | master_key (in .*) must be 32 bytes
            hunter2                                   | A name (in .*) is not a setting
            database=                                 | database (in .*) must be postgres
            database=postgres://u:hunter2/x@db/pay    | database (in .*) must be postgres
            database=postgres://db/pay&password=hunter2 | database (in .*) must be postgres
            """)
    void aBadSettingIsNamedWithItsSourceAndNeverQuoted(String lines, String message) {
        assertThatThrownBy(() -> read(lines.replace(';', '\n'), Map.of(), null))
                .isInstanceOf(Refusal.class)
                .hasMessageFindingMatch(message.replace("(", "\\(").replace(")", "\\)"))
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aMisspeltVariableIsRefused() {
        assertThatThrownBy(() -> read("", Map.of("PAYONCE_DATABSE", "x"), null))
                .hasMessageContaining("(from PAYONCE_DATABSE) is not a setting");
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "a+b&c=d", "p@ss:w?rd#", "密码"})
    void aPasswordReachesTheDriverWrittenPlainlyOrEscaped(String password) {
        for (String written : new String[] {password, URLEncoder.encode(password, StandardCharsets.UTF_8)}) {
            var url = DatabaseUrl.parse("postgres://shop:" + written + "@db_1:6432/pay?sslmode=require");
            assertThat(Driver.parseURL(url.jdbc(), null))
                    .containsAllEntriesOf(Map.of(
                            "user",
                            "shop",
                            "password",
                            password,
                            "PGHOST",
                            "db_1",
                            "PGDBNAME",
                            "pay",
                            "sslmode",
                            "require"));
            assertThat(url).hasToString("jdbc:postgresql://db_1:6432/pay");
        }
    }

    private Settings read(String file, Map<String, String> environment, String portFlag) throws IOException {
        var sources = new Sources(Settings.NAMES);
        sources.addFile(Files.writeString(folder.resolve("a.properties"), file));
        sources.addEnvironment(environment);
        sources.addFlag("port", portFlag);
        return Settings.of(new Folder(folder), sources);
    }
}
