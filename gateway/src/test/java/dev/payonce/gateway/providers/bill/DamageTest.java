package dev.payonce.gateway.providers.bill;

import static dev.payonce.gateway.providers.bill.BillFiles.gzip;
import static dev.payonce.gateway.providers.bill.BillFiles.read;
import static dev.payonce.gateway.providers.bill.BillFiles.xlsx;
import static dev.payonce.gateway.providers.bill.BillFiles.zip;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.bill.BillFiles.Read;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DamageTest {
    private static final String WECHAT = Sample.WECHAT.text(Sample.WECHAT.rows(1, 3));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            WECHAT       | `42\\d+1002          | 4.2E+27        | Line 3: 微信订单号 is "4.2E+27", a long number that a spreadsheet has rounded
            WECHAT       | `P1001               | 2E+17          | Line 3: 商户订单号 is "2E+17"
            WECHAT       | `P1001               | `              | Line 3: 商户订单号 is empty
            WECHAT       | (?s)\\n总交易单数.*    | ~~             | Line 4: the file ends without its footer (总交易单数)
            WECHAT       | `3\\.0,              | `4.0,          | Line 6: the footer's 总交易单数 is "4.0", but the rows number 3
            WECHAT       | ,手续费总金额          | ,其他           | Line 5: the column 手续费总金额 is missing
            WECHAT       | 1900000001(?=.*P1001) | 1900000002    | Line 3: the account is "1900000002", but before it was "1900000001"
            WECHAT       | `o1,                 | ~~             | Line 2: the row has 26 cells, but the header has 27
            WECHAT       | `o1,                 | `o1,`o2,       | Line 2: the row has 28 cells, but the header has 27
            WECHAT       | `CNY                 | `HKD           | Line 2: 货币种类 is "HKD"
            WECHAT       | `SUCCESS             | `CLOSED        | Line 2: 交易状态 is "CLOSED"
            WECHAT       | 000,`0.60%           | 600,`0.60%     | which is not an amount in yuan and whole fen
            WECHAT       | ,订单金额             | ,金额           | Line 1: the column 订单金额 is missing
            WECHAT       | ,申请退款金额          | ,金额           | Line 1: the column 申请退款金额 is missing
            WECHAT       | ,费率,               | ,手续费,         | Line 1: two columns are named 手续费
            WECHAT       | 2026-03-19           | 03/04/2026     | day and month could be either way round
            WECHAT       | 2026-03-19           | 2026-02-30     | Line 2: 交易时间 is "2026-02-30
            WECHAT       | (?s)(.+)             | $1$1           | Line 7: more rows follow the footer
            WECHAT_FUNDS | `收入                 | `支出           | Line 6: the footer's 收入笔数 is "2", but the rows number 1
            ALIPAY       | 奶茶                  | 奶茶,大杯        | Line 6: the row has 26 cells, but the header has 25
            ALIPAY       | 0.00,,               | 0.00,          | Line 6: the row has 24 cells
            ALIPAY       | #退款合计.*            | ~~             | the file ends without its footer (退款合计)
            ALIPAY       | 03月19日              | 13月19日        | Line 3: the bill's period has a date that does not exist
            ALIPAY       | 20880000000000010156 | 2.088E+19      | Line 2: 账号 is not an Alipay account
            ALIPAY_FUNDS | 收入合计：2笔           | 收入合计：3笔     | Line 11: the footer's 收入合计 is "3"
            UNIONPAY     | 777290058100001      | 777290058100002 | Line 1: the account is "777290058100002"
            UNIONPAY     | P1001                | P10011         | Line 2: the record's fields are not at their fixed positions
            UNIONPAY     | S30 +123456          | S30            | Line 3: this is not a UnionPay record
            UNIONPAY     | 123456 03            | 123456 13      | Line 1: 交易传输时间
            """)
    void damageIsRefusedWithItsLineAndCause(Sample sample, String sound, String damaged, String message) {
        assertRefused(() -> read(sample, sample.text(sample.rows(1, 3)).replaceFirst(sound, damaged)), message);
    }

    @Test
    void numbersThatASpreadsheetRoundedAreRefusedInEveryGuise() {
        assertRefused(
                () -> read("bill", xlsx(BillFiles.cells(WECHAT.replace("`", "")))),
                "Line 2: 微信订单号 is \"4.2000002632026E+20\"");
        assertRefused(
                () -> read(Sample.WECHAT, WECHAT.replaceAll("(42\\d{13})\\d{6}", "$1000000")),
                "rounded the provider's numbers");
    }

    @ParameterizedTest
    @EnumSource
    void aFileCutAtAnyByteIsRefusedUnlessNothingWasLost(Sample sample) {
        List<BillRow> rows = sample.rows(7, 3);
        byte[] whole = sample.bytes(sample.text(rows));
        for (int length = 0; length < whole.length; length++) {
            // UnionPay's file has no footer, so a cut between two records leaves a sound, shorter file.
            int records = (length + 2) / 609;
            boolean between = sample == Sample.UNIONPAY && (length + 2) % 609 <= 2;
            assertRefusedOr(between ? rows.subList(0, records) : rows, Arrays.copyOf(whole, length), sample);
        }
    }

    @Test
    void aPackedFileCutOrChangedAtAnyByteIsRefusedUnlessNothingWasLost() throws IOException {
        List<BillRow> rows = Sample.WECHAT.rows(1, 3);
        byte[] text = Sample.WECHAT.bytes(WECHAT);
        for (byte[] whole : List.of(gzip(text), zip(Map.of("a.csv", text)))) {
            for (int at = 0; at < whole.length; at++) {
                byte[] cut = Arrays.copyOf(whole, at);
                assertRefused(() -> read("bill", cut), "");
                byte[] changed = whole.clone();
                changed[at] ^= 0x10;
                assertRefusedOr(rows, changed, Sample.WECHAT);
            }
        }
    }

    @Property(tries = 600, seed = "1")
    void aChangedAmountNeverChangesWhatIsRead(@ForAll Sample sample, @ForAll long seed) {
        var random = new Random(seed);
        List<BillRow> rows = sample.rows(seed, 4);
        var text = new StringBuilder(sample.text(rows));
        // Alipay's footer does not add up its fees, which are the second amount from the end of a row.
        String amount = sample == Sample.UNIONPAY ? "(?<=[ CD])\\d{12}(?= )" : "\\d++\\.\\d++(?!,0.00,\r)";
        List<MatchResult> amounts =
                Pattern.compile(amount).matcher(text).results().toList();
        MatchResult chosen = amounts.get(random.nextInt(amounts.size()));
        text.setCharAt(random.nextInt(chosen.start(), chosen.end()), (char) ('0' + random.nextInt(10)));

        assertRefusedOr(rows, sample.bytes(text.toString()), sample);
    }

    @Property(tries = 300, seed = "2")
    void aBrokenWorkbookIsRefusedAndNeverCrashes(@ForAll long seed) throws IOException {
        var random = new Random(seed);
        var sheet = new StringBuilder(
                "<row r='1'><c r='A1' t='s'><v>0</v></c><c r='B1'><f ref='B1:B2' t='array'>1</f><v>1.5</v></c></row>");
        sheet.setCharAt(random.nextInt(sheet.length()), (char) random.nextInt(32, 127));
        byte[] book = xlsx(sheet.toString(), "<si><t>tea</t></si>");

        assertRefused(() -> read("bill", book), "");
    }

    @Test
    void whatIsNotOneBillIsRefused() {
        byte[] bill = Sample.WECHAT.bytes(WECHAT);
        assertRefused(() -> read("bill", new byte[0]), "The file is empty");
        assertRefused(
                () -> read("bill", "name,price\ntea,1\n".getBytes(UTF_8)), "not a WeChat Pay, Alipay or UnionPay bill");
        assertRefused(() -> read("bill", HexFormat.of().parseHex("d0cf11e0a1b11ae1")), "Save it as .xlsx or CSV");
        assertRefused(() -> read("bill", zip(Map.of("a", bill, "b", bill))), "more than one bill");
        assertRefused(
                () -> read("bill", zip(Map.of(Sample.ZM, new byte[0], Sample.ZM.replace("0319", "0320"), new byte[0]))),
                "both 2026-03-19 and 2026-03-20");
    }

    @Test
    void aFilePastALimitIsRefused() {
        byte[] padded = Sample.WECHAT.bytes(WECHAT + (" ".repeat(1023) + "\n").repeat(17 << 10));
        byte[] hollow = Sample.WECHAT.bytes(WECHAT + "\n".repeat(17 << 20));
        Map<String, byte[]> many =
                IntStream.range(0, 101).boxed().collect(Collectors.toMap(i -> "e" + i, _ -> new byte[0]));
        assertThat(read("bill", padded).rows()).hasSize(3);
        assertRefused(() -> read("bill", gzip(hollow)), "grows past the limit of 16 MiB");
        assertRefused(() -> read("bill", zip(Map.of("a", hollow))), "grows past the limit of 16 MiB");
        assertRefused(() -> read("bill", zip(many)), "limit of 100 entries");
        assertRefused(
                () -> read(Sample.WECHAT, WECHAT.replace("奶茶", "茶".repeat(100_000))),
                "Line 2: the row passes the limit");
        assertRefused(
                () -> read(Sample.WECHAT, WECHAT.replace("奶茶", ",".repeat(100_000))),
                "Line 2: the row passes the limit");
        assertRefused(() -> read(Sample.UNIONPAY, "S".repeat(100_000)), "Line 1: the line passes the limit");
    }

    @Test
    void aWorkbookThatWouldExhaustTheHeapIsRefused() {
        var random = new Random(1);
        String strings = IntStream.range(0, 20_000)
                .mapToObj(_ -> "<si><t>" + random.nextLong() + "x".repeat(900) + "</t></si>")
                .collect(Collectors.joining());
        assertRefused(() -> read("bill", xlsx("", strings)), "text passes the limit of 16 MiB");
        // One string with stray rows in it, strings inside rows, and rows inside rows.
        String oneString = "<si>" + strings.replace("<si>", "").replace("</si>", "<row/>") + "</si>";
        assertRefused(() -> read("bill", xlsx("", oneString)), "text passes the limit of 16 MiB");
        String inRows = strings.replace("<si>", "<row><si>").replace("</si>", "</si></row>");
        assertRefused(() -> read("bill", xlsx(inRows, "")), "text passes the limit of 16 MiB");
        assertRefused(() -> read("bill", xlsx("<row>" + oneString.replace("si>", "is>") + "</row>", "")), "limit of");
        assertRefused(
                () -> read("bill", xlsx("<row><c><f ref='A1'><x/></f></c><c r='ZZZZZZ1'/></row>", "")),
                "not plain text");
        String shared = "<row><c><f t='shared' si='0' ref='A1'>" + "1+".repeat(10_000) + "1</f></c>"
                + "<c><f t='shared' si='0'/></c>".repeat(500) + "</row>";
        assertRefused(() -> read("bill", xlsx(shared, "")), "limit of 4 MiB");
        assertRefused(() -> read("bill", xlsx("<row><c r='ZZZZZZ1'/></row>", "")), "ZZZZZZ1");
        assertRefused(() -> read("bill", xlsx("<row><c t='s'><v>2000000000</v></c></row>", "")), "2000000000");
        assertRefused(() -> read("bill", xlsx("<row>" + "<c/>".repeat(2 << 20) + "</row>", "")), "limit of 4 MiB");
    }

    private static void assertRefused(ThrowingCallable reading, String message) {
        assertThatThrownBy(reading).isInstanceOf(Refusal.class).hasMessageContaining(message);
    }

    private static void assertRefusedOr(List<BillRow> rows, byte[] bytes, Sample sample) {
        Read read;
        try {
            read = read(sample == Sample.UNIONPAY ? Sample.ZM : "bill", bytes);
        } catch (Refusal _) {
            return;
        }
        assertThat(read.rows()).as("%d bytes", bytes.length).isEqualTo(rows);
    }
}
