package dev.payonce.gateway.providers.wechat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.connector.Fetch;
import dev.payonce.gateway.providers.connector.Form;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BillDownloadTest {
    private static final String LINK = "https://api2.mch.weixin.qq.com/v3/billdownload/file?token=a%2Bb";

    private final Script script = new Script();

    @TempDir
    private Path folder;

    @Test
    void theDownloadIsSignedAndGoesToTheChannelsOwnHost() throws IOException {
        assertThat(fetch(offer("https://elsewhere.example/v3/billdownload/file?token=a%2Bb"), "bill"))
                .isEqualTo(Fetch.FETCHED);

        assertThat(script.requests.getLast().url()).isEqualTo(script.url.resolve("/v3/billdownload/file?token=a%2Bb"));
        assertThat(script.requests.getLast().headers()).containsKey("Authorization");
    }

    @Test
    void aFileThatDoesNotMatchItsHashFails() {
        assertThatIOException().isThrownBy(() -> fetch(offer(LINK), "bull")).withMessageContaining("hash");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "not a link",
                "https://a.example//b.example/v3/bill",
                "https://a.example/v3/bill/../certificates"
            })
    void aLinkToAnythingButABillIsNotFollowed(String link) {
        assertThatIOException().isThrownBy(() -> fetch(offer(link), "bill")).withMessageContaining("download_url");
        assertThat(script.requests).hasSize(1);
    }

    @Test
    void anEmptyDayIsBelievedOnlyIfSigned() throws IOException {
        String none = Script.error("NO_STATEMENT_EXIST");
        assertThat(fetch(Script.signed(400, none), "")).isEqualTo(Fetch.NONE);
        assertThat(fetch(Script.unsigned(400, none), "")).isEqualTo(Fetch.NONE_OR_NOT_READY);
    }

    private static Reply offer(String link) {
        return Script.signed(
                200,
                Json.write(Map.of(
                        "hash_type", "SHA1", "hash_value", Form.hexDigest("SHA-1", "bill"), "download_url", link)));
    }

    private Fetch fetch(Reply answer, String file) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            out.write(file.getBytes(UTF_8));
        }
        return script.over((_, url, _, _) ->
                        url.getPath().endsWith("tradebill") ? answer : new Reply(200, Map.of(), packed.toByteArray()))
                .fetchBill(LocalDate.of(2026, 7, 31), BillKind.TRADES, folder.resolve("bill"));
    }
}
