package dev.payonce.gateway.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class InspectCommandTest {
    private static final String BILL = """
            交易时间,商户号,微信订单号,商户订单号,交易状态,手续费,订单金额
            `2026-03-19 10:00:00,`1900000001,`421,`P1,`SUCCESS,`0.11000,`18.50
            总交易单数,手续费总金额,订单总金额
            `1,`0.11,`18.50
            """;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    private Path folder;

    @Test
    void jsonHasCountsAndFen() throws IOException {
        assertThat(inspect(BILL, "--json")).isZero();
        assertThat(out.toString())
                .contains(
                        "\"provider\":\"wechat\"",
                        "\"payments\":1,\"payments_total\":1850,\"refunds\":0,\"refunds_total\":0,\"fees\":11");
    }

    @Test
    void aPersonIsShownYuan() throws IOException {
        assertThat(inspect(BILL)).isZero();
        assertThat(out.toString())
                .containsIgnoringWhitespaces("WeChat Pay trade bill of account 1900000001 Payments 1 18.50 CNY");
    }

    @Test
    void aDamagedFileGivesItsCauseAndNoTotals() throws IOException {
        assertThat(inspect(BILL.replaceFirst("18.50", "19.50"), "--json")).isOne();
        assertThat(out.toString()).isEmpty();
        assertThat(err.toString()).contains("Line 4: the footer's 订单总金额 is \"18.50\", but the rows add up to 19.50.");
    }

    private int inspect(String text, String... options) throws IOException {
        Path file = Files.writeString(folder.resolve("bill.csv"), text);
        return new CommandLine(BillCommand.class)
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.concat(Stream.of("inspect", file.toString()), Stream.of(options))
                        .toArray(String[]::new));
    }
}
