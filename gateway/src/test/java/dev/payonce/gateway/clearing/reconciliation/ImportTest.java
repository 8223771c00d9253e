package dev.payonce.gateway.clearing.reconciliation;

import static dev.payonce.gateway.support.Shop.atOnce;
import static dev.payonce.gateway.support.Shop.scan;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.merchant.RequestSignature;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.Tokens;
import dev.payonce.gateway.providers.channel.Channel;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.EveryProvider;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Audited
@Execution(CONCURRENT)
class ImportTest {
    @EveryProvider
    void aBillImportedOnTwoNodesAtOnceAndThenFetchedCountsOnce(Provider provider) throws IOException {
        try (var office = new Office(provider)) {
            office.paid("tea", provider);
            LocalDate date = office.endDay(provider, Office.plant("theirs_only", null));
            byte[] file = office.download(provider, date);
            List<Http> nodes = List.of(office.api, new Http(Stage.SECOND.url(), office.api.key()));

            List<Answer> answers = atOnce(2, node -> nodes.get(node).send("POST", "/v1/bills?date=" + date, file));
            assertThat(office.fetch(provider, date)).isEmpty();

            assertThat(answers).extracting(Answer::status).containsExactlyInAnyOrder(201, 200);
            assertThat(answers.getFirst().text()).isEqualTo(answers.getLast().text());
            assertThat(office.confirmations()).hasSize(1);
            assertThat(office.queue()).hasSize(1);
            office.assertBooksAgree(provider);
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.8, 0.9})
    void anImportKilledHalfwayLeavesNothingAndCanBeRunAgain(double shareDone, @TempDir Path folder) throws IOException {
        try (var office = new Office(WECHAT)) {
            office.paid("tea", WECHAT);
            Answer shown = office.shop.qr("open", WECHAT);
            office.shop.fault(WECHAT, "query", "drop", -1);
            scan(shown, "callback", "lost").expect(200);
            LocalDate date = office.endDay(WECHAT);
            byte[] file = office.download(WECHAT, date);
            var arrival = new IncomingBill(
                    office.shop.id, Files.write(folder.resolve("bill"), file), "bill", "test", null, date);

            assertThatThrownBy(() -> office.shop.areas.clearing.importer.take(arrival, share -> {
                        if (share >= shareDone) {
                            throw new CancellationException("killed");
                        }
                    }))
                    .hasMessage("killed");
            assertThat(office.confirmations()).isEmpty();
            assertThat(office.api.get("/v1/bills").list("data")).isEmpty();

            assertThat(office.upload(file, date).expect(201).get("confirmed")).isEqualTo("2");
            office.shop.awaitEvents("open", "payment.paid");
            office.assertBooksAgree(WECHAT);
        }
    }

    @Test
    void theSameRowsSavedInAnotherFormAreARepeatAndOtherRowsAreRefused() throws IOException {
        try (var office = new Office(WECHAT)) {
            String number = office.paid("tea", WECHAT);
            office.paid("cake", WECHAT, "amount", 900);
            LocalDate date = office.endDay(WECHAT);
            String text = text(office.download(WECHAT, date));
            String id = office.upload(text.getBytes(UTF_8), date).expect(201).get("id");

            var lines = new ArrayList<>(text.replace("\uFEFF", "").lines().toList());
            Collections.swap(lines, 1, 2);
            byte[] resaved = lines.stream()
                    .map(line -> line.contains(":") || line.startsWith("交易时间")
                            ? String.join(",", List.of(line.split(",", -1)).reversed())
                            : line)
                    .collect(Collectors.joining("\n"))
                    .getBytes(Charset.forName("GBK"));

            assertThat(office.upload(resaved, date).expect(200).get("id")).isEqualTo(id);
            assertThat(office.upload(text.replace(number, "OTHER").getBytes(UTF_8), date)
                            .expect(409)
                            .get("detail"))
                    .contains(date + " is already reconciled", "bill " + id);
            assertThat(office.upload(resaved, date.plusDays(1)).expect(409).get("code"))
                    .isEqualTo("bill_of_another_day");
            assertThat(office.queue()).isEmpty();
            office.assertBooksAgree(WECHAT);
        }
    }

    @Test
    void aDamagedBillOrOneWithoutItsDateIsRefusedWholeAndPaysNothing() throws IOException {
        try (var office = new Office(WECHAT)) {
            Answer shown = office.shop.qr("tea", WECHAT);
            office.shop.fault(WECHAT, "query", "drop", -1);
            scan(shown, "callback", "lost").expect(200);
            LocalDate date = office.endDay(WECHAT);
            String text = text(office.download(WECHAT, date));

            office.upload(text.substring(0, text.indexOf("总交易单数")).getBytes(UTF_8), date)
                    .expect(422);
            assertThat(office.upload(text.replaceFirst("`0.11000", "`0.12000").getBytes(UTF_8), date)
                            .expect(422)
                            .get("detail"))
                    .contains("手续费");
            assertThat(office.api
                            .send("POST", "/v1/bills", text.getBytes(UTF_8))
                            .expect(400)
                            .get("field"))
                    .isEqualTo("date");
            assertThat(office.upload(text.getBytes(UTF_8), date.minusDays(2))
                            .expect(422)
                            .get("code"))
                    .isEqualTo("wrong_date");

            assertThat(office.shop.evidence("tea")).noneMatch(piece -> piece.startsWith("bill"));
            assertThat(office.api.get("/v1/bills").list("data")).isEmpty();
        }
    }

    @Test
    void aBillThatPrintsNoDateIsRefusedUnderALaterDayThanItsRows() throws IOException {
        try (var office = new Office(WECHAT)) {
            office.paid("tea", WECHAT);
            LocalDate date = office.endDay(WECHAT);
            String text = text(office.download(WECHAT, date));
            byte[] atNoon = text.replaceAll("\\d\\d:\\d\\d:\\d\\d", "12:00:00").getBytes(UTF_8);
            byte[] atTheCut =
                    text.replaceAll("\\d\\d:\\d\\d:\\d\\d", "23:59:59").getBytes(UTF_8);

            assertThat(office.upload(atNoon, date.plusDays(1)).expect(422).get("code"))
                    .isEqualTo("wrong_date");
            office.upload(atTheCut, date.plusDays(1)).expect(201);
        }
    }

    @Test
    void aSharedAccountsBillIsOnlyTheOperatorsToGiveToReadAndToCorrect(@TempDir Path folder) throws IOException {
        try (var office = new Office(WECHAT, ALIPAY);
                var other = new Office()) {
            other.shop.put(office.shop.areas.providers.channels.of(office.shop.id).stream()
                    .map(Channel::spec)
                    .filter(spec -> spec.provider().equals(WECHAT))
                    .findFirst()
                    .orElseThrow());
            other.paid("theirs", WECHAT);
            LocalDate date = office.endDay(WECHAT, Office.plant("duplicate", office.paid("ours", WECHAT)));
            byte[] file = office.download(WECHAT, date);

            assertThat(office.upload(file, date).expect(403).get("detail")).contains("shares");
            var arrival = new IncomingBill(
                    office.shop.id, Files.write(folder.resolve("bill"), file), "bill", "test", null, date);
            String path = "/v1/bills/"
                    + office.shop
                            .areas
                            .clearing
                            .importer
                            .take(arrival, _ -> {})
                            .resource()
                            .id();

            office.resolve(office.discrepancies("open").getFirst(), "to_merchant")
                    .expect(403);
            office.api.get(path + "/file").expect(403);
            assertThat(List.of(
                            office.api.get(path).json(),
                            office.api.get("/v1/bills").list("data").getFirst()))
                    .allMatch(bill -> bill.required("payments_total").isNull()
                            && bill.required("differing").asInt() == 1);

            office.paid("own", ALIPAY);
            LocalDate own = office.endDay(ALIPAY);
            String id =
                    office.upload(office.download(ALIPAY, own), own).expect(201).get("id");
            assertThat(office.api.get("/v1/bills/" + id).get("payments_total")).isEqualTo("1850");
        }
    }

    @EveryProvider
    void aBillOfAnotherAccountIsRefused(Provider provider) throws IOException {
        try (var owner = new Office(provider);
                var stranger = new Office(provider)) {
            owner.paid("tea", provider);
            LocalDate date = owner.endDay(provider);

            Answer refused =
                    stranger.upload(owner.download(provider, date), date).expect(422);

            assertThat(refused.get("detail")).contains(owner.shop.payee(provider), "not this merchant's");
            assertThat(stranger.queue()).isEmpty();
        }
    }

    @Test
    void aLargeFileIsStreamedInAndComesBackAsItCame() throws IOException {
        try (var office = new Office(WECHAT)) {
            office.paid("tea", WECHAT);
            LocalDate date = office.endDay(WECHAT);
            String text = text(office.download(WECHAT, date));
            List<String> lines = text.lines().toList();
            String rows = IntStream.range(0, 2000)
                    .mapToObj(_ -> lines.get(1).replace("奶茶", Tokens.random(1000)) + "\r\n")
                    .collect(Collectors.joining());
            String large = lines.getFirst() + "\r\n" + rows + lines.get(2)
                    + "\r\n`2000,`37000.00,`0.00,`0.00,`220.00,`37000.00,`0.00\r\n";

            Answer bill = office.api
                    .send("POST", "/v1/bills?name=%E8%B4%A6%22.csv&date=" + date, large.getBytes(UTF_8))
                    .expect(201);
            Answer file =
                    office.api.get("/v1/bills/" + bill.get("id") + "/file").expect(200);

            assertThat(file.text().equals(large)).isTrue();
            assertThat(file.headers().firstValue("Content-Disposition"))
                    .contains("attachment; filename*=UTF-8''%E8%B4%A6%22.csv");
            assertThat(office.select("SELECT position FROM bill_chunk WHERE merchant_id = ?"))
                    .hasSizeGreaterThan(1);
            assertThat(bill.get("confirmed") + " " + bill.get("differing")).isEqualTo("1 1999");
        }
    }

    @Test
    void aKeyThatSignsSignsTheFilesHash() throws IOException {
        try (var office = new Office(WECHAT)) {
            office.paid("tea", WECHAT);
            LocalDate date = office.endDay(WECHAT);
            byte[] file = office.download(WECHAT, date);
            var key = office.shop.areas.core.keys.create(
                    Shop.AUTHOR, office.shop.id, "signed", Set.of(Scope.RECONCILE), true);
            var api = new Http(office.api.base(), key.key());
            String path = "/v1/bills?date=" + date;
            long now = Instant.now().getEpochSecond();
            String signed = "POST\n" + path + "\n" + now + "\n"
                    + HexFormat.of().formatHex(Vault.sha256().digest(file));
            String signature = "t=" + now + ",v1="
                    + HexFormat.of().formatHex(Vault.hmac(key.signingSecret().getBytes(UTF_8), signed.getBytes(UTF_8)));

            api.send("POST", path, Arrays.copyOf(file, file.length + 1), RequestSignature.HEADER, signature)
                    .expect(401);
            api.send("POST", path, file, RequestSignature.HEADER, signature).expect(201);
        }
    }

    private static String text(byte[] wechatBill) throws IOException {
        try (var unpacked = new GZIPInputStream(new ByteArrayInputStream(wechatBill))) {
            return new String(unpacked.readAllBytes(), UTF_8);
        }
    }
}
