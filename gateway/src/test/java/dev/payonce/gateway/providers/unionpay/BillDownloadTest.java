package dev.payonce.gateway.providers.unionpay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.channel.ScriptedWire;
import dev.payonce.gateway.providers.connector.Fetch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BillDownloadTest {
    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(ints = {10, 23_000, 30_000, 47_000, 2_000_000})
    void aFileOfAnySizeIsVerifiedWhereverItsFieldStands(int size) throws IOException {
        byte[] file = file(size);
        String sorted = Script.signed(answer(file, ""));
        String content = sorted.substring(0, sorted.indexOf('&'));
        String others = sorted.substring(content.length() + 1);

        for (String body : List.of(
                sorted,
                others + "&" + content + "\r\n",
                others.replace("&txnType=76", "&" + content + "&txnType=76"))) {
            assertThat(fetch(body)).isEqualTo(Fetch.FETCHED);
            assertThat(Files.readAllBytes(folder.resolve("bill"))).isEqualTo(file);
        }
    }

    @Test
    void aChangeDeepInTheFileBreaksTheSignature() throws IOException {
        var body = new StringBuilder(Script.signed(answer(file(200_000), "")));
        body.setCharAt(150_000, body.charAt(150_000) == 'A' ? 'B' : 'A');

        assertThatIOException().isThrownBy(() -> fetch(body.toString())).withMessageContaining("bad signature");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"settleDate=0730", "merId=777290058100002", "respCode=11", "fileContent=", "fileContent=AAAA"})
    void aSignedAnswerWithoutThisDaysFileFails(String change) {
        assertThatIOException().isThrownBy(() -> fetch(Script.signed(answer(file(10), change))));
    }

    private static byte[] file(int size) {
        byte[] file = new byte[size];
        new Random(size).nextBytes(file);
        return file;
    }

    private static Map<String, String> answer(byte[] file, String changes) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new DeflaterOutputStream(packed)) {
            out.write(file);
        }
        return ScriptedWire.fields(
                "version=5.1.0 signMethod=01 merId=777290058100001 respCode=00 respMsg=成功[0000000] settleDate=0731 txnType=76 fileContent="
                        + Base64.getEncoder().encodeToString(packed.toByteArray()),
                changes);
    }

    private Fetch fetch(String body) throws IOException {
        return Script.wire(Map.of())
                .answering(body)
                .fetchBill(LocalDate.of(2026, 7, 31), BillKind.TRADES, folder.resolve("bill"));
    }
}
