package dev.payonce.gateway.clearing.report;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Stage.SANDBOX;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.clearing.settlement.Office;
import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.file.Column;
import dev.payonce.gateway.infra.file.Download;
import dev.payonce.gateway.infra.file.Table;
import dev.payonce.gateway.infra.value.Words;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URLConnection;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;

/** One day at two stores, read in every form. */
@Audited
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ReportsTest {
    private static final String LONG_NO = "4200002345202701021234567890";

    @AutoClose
    private final Office office = new Office(WECHAT, ALIPAY);

    private final Http api = office.shop.api;
    private String daily;
    private String statement;

    @BeforeAll
    void tradeForADay() {
        api.post("/v1/stores", fields("store_no", "007", "name", "=1+2")).expect(201);
        api.post("/v1/stores", fields("store_no", "west", "name", "西湖店, \"二楼\""))
                .expect(201);
        office.shop.paid(LONG_NO, WECHAT, "store", "007");
        office.shop.paid("-cake", WECHAT, "store", "west", "amount", 123_400);
        office.shop.paid("tea", ALIPAY, "store", "west");
        office.shop.paid("online", ALIPAY, "amount", 500);
        office.refund("r1", "-cake", 400);
        LocalDate date = office.reconcile();
        daily = "/v1/reports/daily?date=" + date;
        assertThat(Office.lines(api.get(daily).list("totals"), "net", "unsettled"))
                .containsExactly("126437 126437");
        statement = "/v1/settlements/"
                + office.settle(date).getLast().required("id").asString() + "/items";
    }

    @Test
    void theDailyReportIsGrossAndNetByStoreAndProvider() {
        String[] names = {"store", "provider", "payments", "gross", "refunds", "revenue", "fees", "net", "unsettled"};
        assertThat(Office.lines(api.all(daily + "&limit=3"), names))
                .containsExactly(
                        "007 wechat 1 1850 0 1850 11 1839 0",
                        "west alipay 1 1850 0 1850 11 1839 0",
                        "west wechat 1 123400 400 123000 738 122262 0",
                        "- alipay 1 500 0 500 3 497 0");
        Answer report = api.get(daily);
        assertThat(Office.lines(report.list("totals"), names)).containsExactly("- - 4 127600 400 127200 763 126437 0");
        assertThat(report.list("awaiting")).isEmpty();
        assertThat(api.get("/v1/reports/daily?date=9000-01-01").list("awaiting"))
                .map(JsonNode::asString)
                .containsExactly("alipay", "wechat");
    }

    @Test
    void aCsvFileKeepsChineseLongNumbersAndFormulasAsText() {
        Answer report = api.get(daily + "&format=csv").expect(200);
        assertThat(report.text())
                .startsWith("\uFEFF账单日期,门店编号,门店名称,")
                .contains(
                        ",007\t,'=1+2,微信支付,CNY,1,18.50,0.00,0.00,18.50,0.11,0.00,18.39,0.00\r\n",
                        ",\"西湖店, \"\"二楼\"\"\",")
                .endsWith(",合计,CNY,4,1276.00,4.00,0.00,1272.00,7.63,0.00,1264.37,0.00\r\n");
        assertThat(report.headers().firstValue("Content-Disposition").orElseThrow())
                .matches("attachment; filename=\"daily-report-.*\\.csv\"");

        assertThat(api.get(statement + "?format=csv&language=en").text())
                .startsWith("\uFEFFKind,Business day,")
                .contains("," + LONG_NO + "\t,", ",'-cake,r1,", ",CNY,-4.00,-0.02,-3.98,0.00\r\n")
                .endsWith(",CNY,1248.50,7.49,1241.01,\r\n");
    }

    @Test
    void anXlsxFileHasNumbersForMoneyAndTextForTheRest() throws IOException {
        List<Row> items = download(statement + "?format=xlsx");
        assertThat(items).hasSize(5);
        assertThat(items.get(0).getCellText(3)).isEqualTo("商户订单号");
        assertThat(items.get(1).getCell(3).asString()).isEqualTo(LONG_NO);
        assertThat(items.get(1).getCell(11).asNumber()).isEqualByComparingTo("18.39");

        Cell name = download(daily + "&format=xlsx&language=en").get(1).getCell(2);
        assertThat(name.getType()).isEqualTo(CellType.STRING);
        assertThat(name.asString()).isEqualTo("=1+2");
    }

    @Test
    void aLongCsvKeepsItsRowsInOrder() throws IOException {
        var table = new Table<Long>(Words.TOTAL, List.of(Column.count("N", "N", n -> n)));
        var file = new ByteArrayOutputStream();

        table.write(LongStream.range(0, 20_001).iterator(), Download.Format.CSV, Words.Language.EN, file);

        assertThat(file.toString(UTF_8).lines().skip(1).map(Long::valueOf).toList())
                .isEqualTo(LongStream.range(0, 20_001).boxed().toList());
    }

    @Test
    void rowsThatDoNotFitOnAWorksheetGoOnToTheNext() throws IOException {
        var table = new Table<Long>(Words.TOTAL, List.of(Column.count("N", "N", n -> n)));
        var file = new ByteArrayOutputStream();
        table.writeXlsx(LongStream.range(0, 6000).iterator(), Words.Language.EN, file, 2501);
        try (var workbook = new ReadableWorkbook(new ByteArrayInputStream(file.toByteArray()))) {
            var read = new ArrayList<Long>();
            for (var worksheet : workbook.getSheets().toList()) {
                worksheet.read().stream()
                        .skip(1)
                        .forEach(row -> read.add(row.getCell(0).asNumber().longValue()));
            }
            assertThat(workbook.getSheets()).hasSize(3);
            assertThat(read).isEqualTo(LongStream.range(0, 6000).boxed().toList());
        }
    }

    @Test
    void theTrialBalanceAgreesWithTheProvidersBooks() {
        for (Provider provider : List.of(WECHAT, ALIPAY)) {
            String payee = office.shop.payee(provider);
            assertThat("" + office.balance(Entry.providerAccount(provider, payee)))
                    .isEqualTo(SANDBOX.get("/sandbox/balances?payee=" + payee).get("net"));
        }
        assertThat(office.balance("merchant")).isZero();
        assertThat(office.balance("own_funds")).isEqualTo(-126_437);
        assertThat(api.get("/v1/ledger/trial-balance?format=csv").text())
                .containsPattern("合计,CNY,([0-9.]+),\\1,0.00\r\n$");
        assertThat(api.get("/v1/ledger/trial-balance?to=2020-01-01T00:00:00Z").list("data"))
                .isEmpty();
    }

    @Test
    void anAccountsStatementKeepsItsRunningBalanceAcrossPagesAndFromAnyStart() {
        List<JsonNode> all = api.all("/v1/ledger/entries?limit=2");
        assertThat(Office.lines(all, "kind", "reference", "debit", "credit", "balance"))
                .hasSize(9)
                .startsWith("payment " + LONG_NO + " 0 1850 -1850", "payment -cake 0 123400 -125250");
        assertThat(all.getLast().required("balance").asLong()).isZero();
        assertThat(api.all("/v1/ledger/entries?from="
                        + all.get(1).required("posted_at").asString()))
                .isEqualTo(all.subList(1, 9));
        assertThat(api.get("/v1/ledger/entries?account=refunds_reserved&format=csv")
                        .text())
                .hasLineCount(3);
    }

    @Test
    void badRequestsAreRefusedAndAnotherMerchantFindsNothing() {
        Map.of("format=pdf", "format", "format=csv&limit=5", "format", "language=fr", "language", "cursor=x", "cursor")
                .forEach((query, field) -> {
                    assertThat(api.get(daily + "&" + query).expect(400).get("field"))
                            .isEqualTo(field);
                    assertThat(api.get(statement + "?" + query).expect(400).get("field"))
                            .isEqualTo(field);
                });
        try (var other = new Shop()) {
            other.api.get(statement).expect(404);
            other.api.get(statement + "?format=csv").expect(404);
            assertThat(other.api.get(daily).list("data")).isEmpty();
        }
    }

    private List<Row> download(String path) throws IOException {
        URLConnection connection = URI.create(api.base() + path).toURL().openConnection();
        connection.setRequestProperty("Authorization", "Bearer " + api.key());
        try (var workbook = new ReadableWorkbook(connection.getInputStream())) {
            return workbook.getFirstSheet().read();
        }
    }
}
