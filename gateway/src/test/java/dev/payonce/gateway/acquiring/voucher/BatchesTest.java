package dev.payonce.gateway.acquiring.voucher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.clearing.settlement.Office;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BatchesTest {
    @AutoClose
    private final Shop shop = new Shop();

    private final VoucherClient vouchers = new VoucherClient(shop.api);

    @Test
    void aBatchIsGeneratedOnceAndSharesItsLimitForEachPayer() {
        List<VoucherClient> nodes = List.of(vouchers, new VoucherClient(shop.at(Stage.SECOND)));
        assertThat(VoucherClient.tally(
                        Shop.atOnce(4, i -> nodes.get(i % 2).generate("b", 30, "max_uses_per_payer", 1))))
                .isEqualTo(Map.of("201", 1L, "200", 3L));
        assertThat(vouchers.generate("b", 31, "max_uses_per_payer", 1)
                        .expect(422)
                        .get("field"))
                .isEqualTo("count");
        vouchers.generate("huge", 100_001).expect(400);

        List<String> codes = vouchers.download("b")
                .lines()
                .skip(1)
                .map(line -> line.split(",", -1)[0])
                .toList();
        assertThat(codes).hasSize(30).doesNotHaveDuplicates().allMatch(code -> code.matches("V[0-9A-Z]{15}"));
        assertThat(shop.api.all("/v1/vouchers?limit=20&batch_no=b")).hasSize(30);
        vouchers.redeem("r0", codes.get(0), "payer_ref", "p").expect(201);
        assertThat(vouchers.redeem("r1", codes.get(1), "payer_ref", "p").get("code"))
                .isEqualTo("voucher_payer_limit");

        vouchers.disable("/v1/voucher-batches/b", true);
        assertThat(vouchers.redeem("r1", codes.get(1), "payer_ref", "q").get("code"))
                .isEqualTo("voucher_disabled");
        assertThat(Office.lines(shop.api.all("/v1/voucher-batches?limit=1"), "batch_no", "total", "disabled"))
                .contains("b 15000 true");
    }

    @Test
    void theSameListIsOneBatchHoweverItWasSaved() throws IOException {
        String csv = """
                Code,Amount,Min spend,Valid until,Max uses
                00123,5,,2999-03-31,
                -A1,1200.50,2.00E+03,2999-03-31 18:00:00,3
                """;
        assertThat(vouchers.upload("list", csv.getBytes(UTF_8)).expect(201).get("total"))
                .isEqualTo("120550");
        assertThat(vouchers.get("00123").get("expires_at")).isEqualTo("2999-03-31T16:00:00Z");
        assertThat(vouchers.get("-a1").get("min_spend")).isEqualTo("200000");

        vouchers.upload("list", """
                春季优惠券

                序号;券码;面额（元）;使用门槛;有效期至;可用次数
                1;-a1;"1.200,50";2000;2999/3/31 18:00;3
                2;00123;5元;0;2999年3月31日;1
                ;合计;1205,50
                """.getBytes(Charset.forName("GB18030"))).expect(200);
        String download = vouchers.download("list");
        assertThat(download).contains("00123\t,5.00", "'-A1,1200.50");
        vouchers.upload("list", download.getBytes(UTF_8)).expect(200);
        assertThat(vouchers.upload("list", csv.replace(",3", ",4").getBytes(UTF_8))
                        .expect(422)
                        .get("field"))
                .isEqualTo("file");

        var xlsx = new ByteArrayOutputStream();
        try (var book = new Workbook(xlsx, "test", null)) {
            book.newWorksheet("Notes").value(0, 0, "Nothing here");
            Worksheet sheet = book.newWorksheet("List");
            List<String> names = List.of("券码", "面值", "截止日期");
            names.forEach(name -> sheet.value(1, 1 + names.indexOf(name), name));
            sheet.value(2, 1, 778_899);
            sheet.value(2, 2, 0.1 + 0.2);
            sheet.value(2, 3, LocalDate.of(2099, 3, 31));
        }
        assertThat(vouchers.upload("sheet", xlsx.toByteArray()).expect(201).get("total"))
                .isEqualTo("30");
        assertThat(vouchers.get("778899").get("expires_at")).isEqualTo("2099-03-31T16:00:00Z");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            code,amount\\nOK,1\\nok,2                      | Line 3: Code is "ok", as on line 2
            code,amount\\nOK,1\\n1.23457E+17,2             | a spreadsheet has rounded
            code,amount\\nOK,1,000.00                      | more cells than the header
            code,amount\\nOK,0                             | not from 0.01
            code,amount\\nOK,0.125                         | not an amount
            code,amount\\nOK,1.000                         | may not mark thousands
            code,amount\\nOK,1\\n,2                        | Line 3: Code is empty
            code,amount\\n=1+1,1                           | not 1 to 64 letters
            code,amount,max uses\\nOK,1,1.5                | in steps of 1
            code,amount,valid until\\nOK,1,01/02/2999      | either way round
            code,amount,currency\\nOK,1,USD                | the batch is in CNY
            code,amount,used\\nOK,1,1                      | only unused
            code,amount,best before\\nOK,1,2999-01-01      | "bestbefore" is not known
            code,amount                                    | no vouchers
            OK,1                                           | Code or 券码
            """)
    void aBadFileIsRefusedWholeWithItsCause(String file, String cause) {
        Answer refused = vouchers.upload("bad", file.replace("\\n", "\n").getBytes(UTF_8))
                .expect(422);

        assertThat(refused.get("detail")).contains(cause);
        shop.api.get("/v1/voucher-batches/bad").expect(404);
    }

    @Test
    void aCodeThatExistsUndoesTheWholeBatch() {
        vouchers.issue("TAKEN");
        Answer refused = vouchers.upload("clash", "code,amount\nFRESH,1\ntaken,1".getBytes(UTF_8))
                .expect(409);

        assertThat(refused.get("line")).isEqualTo("3");
        shop.api.get("/v1/vouchers/FRESH").expect(404);
    }
}
