package dev.payonce.gateway.providers.alipay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.channel.ScriptedWire;
import dev.payonce.gateway.providers.channel.TestAuthority;
import dev.payonce.gateway.providers.channel.TestConnector;
import dev.payonce.gateway.providers.connector.ConnectorConfig;
import dev.payonce.gateway.providers.connector.Fetch;
import dev.payonce.gateway.providers.connector.Form;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BillDownloadTest {
    private final List<URI> downloads = new ArrayList<>();

    @TempDir
    private Path folder;

    @Test
    void aPlainLinkToAlipayIsFollowedOverTls() throws IOException {
        assertThat(fetch(offer("http://dwbillcenter.alipay.com/file?id=a%2Bb"), "PK"))
                .isEqualTo(Fetch.FETCHED);
        assertThat(downloads).containsExactly(URI.create("https://dwbillcenter.alipay.com/file?id=a%2Bb"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "https://alipay.com.example/f",
                "https://notalipay.com/f",
                "https://a.alipay.com@b.example/f",
                "https://a.alipay.com:8443/f",
                "file:///f"
            })
    void aLinkElsewhereIsNotFollowed(String link) {
        assertThatIOException().isThrownBy(() -> fetch(offer(link), "PK")).withMessageContaining("bill_download_url");
        assertThat(downloads).isEmpty();
    }

    @Test
    void anErrorPageIsNotTakenForTheBill() {
        assertThatIOException()
                .isThrownBy(() -> fetch(offer("https://a.alipay.com/f"), "<html>"))
                .withMessageContaining("not a zip");
    }

    @ParameterizedTest
    @CsvSource({
        "isp.bill_not_exist, NONE_OR_NOT_READY",
        "BILL_NOT_EXIST, NONE_OR_NOT_READY",
        "NO_BILL_DATA, NONE",
        "BILL_DATE_BEFORE_REGISTRATION, NONE"
    })
    void aMissingBillMeansNoMoreThanAlipaySays(String code, Fetch meaning) throws IOException {
        assertThat(fetch(Map.of("code", "40004", "sub_code", code), "")).isEqualTo(meaning);
    }

    private static Map<String, String> offer(String link) {
        return Map.of("code", "10000", "bill_download_url", link);
    }

    private Fetch fetch(Map<String, String> answer, String file) throws IOException {
        ConnectorConfig.Wire wire = (method, url, _, body) -> {
            if (method.equals("GET")) {
                downloads.add(url);
                return new Reply(200, Map.of(), file.getBytes(UTF_8));
            }
            return new Reply(
                    200,
                    Map.of(),
                    Script.signed(Form.decode(body).orElseThrow(), Json.write(answer))
                            .getBytes(UTF_8));
        };
        var account = new ConnectorConfig(
                Script.KEY_MODE, Alipay.PROTOCOL.url(), ScriptedWire.CALLBACK_URL, wire, () -> TestAuthority.NOW);
        return TestConnector.of(Alipay.PROTOCOL, account)
                .fetchBill(LocalDate.of(2026, 7, 31), BillKind.TRADES, folder.resolve("bill"));
    }
}
