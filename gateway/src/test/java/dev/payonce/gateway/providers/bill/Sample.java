package dev.payonce.gateway.providers.bill;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.infra.file.TextFile;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.providers.bill.BillRow.Kind;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes each layout as its provider does, from rows that the reader must give back. */
enum Sample {
    WECHAT,
    WECHAT_OLD,
    WECHAT_FUNDS,
    ALIPAY,
    ALIPAY_FUNDS,
    UNIONPAY;

    static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss").withZone(Beijing.ZONE);
    static final Instant MIDNIGHT = Instant.parse("2026-03-18T16:00:00Z");
    static final String ZM = "INN26031988ZM_777290058100001";

    private static final String WECHAT_START = "交易时间,公众账号ID,商户号,特约商户号,设备号,微信订单号,商户订单号,用户标识,交易类型,交易状态,付款银行,货币种类,";
    private static final List<String> SUBJECTS = List.of("奶茶", "茅台", "#1 总交易单数", "tea; large", "12\" pizza");

    /** Every third row is a refund of the one before it. */
    List<BillRow> rows(long seed, int count) {
        var random = new Random(seed);
        boolean funds = this == WECHAT_FUNDS || this == ALIPAY_FUNDS;
        return IntStream.range(0, count)
                .mapToObj(i -> {
                    boolean paid = i % 3 < 2;
                    long fen = 1 + random.nextLong(random.nextBoolean() ? 2000 : 200_000_000);
                    Instant time = MIDNIGHT.plusSeconds(random.nextInt(86_400));
                    return new BillRow(
                            0,
                            paid ? Kind.PAYMENT : Kind.REFUND,
                            paid,
                            (paid ? "P" : "R") + (1000 + i),
                            paid || funds ? "" : "P" + (999 + i),
                            "42000002632026031" + (1001 + i),
                            this == UNIONPAY ? "123456" + unionPayTime(time) : "",
                            fen,
                            funds ? 0 : fen * (paid ? 6 : -6) / 1000,
                            time,
                            false,
                            0,
                            null);
                })
                .toList();
    }

    /** The file as it is downloaded, once unpacked. */
    byte[] bytes(String text) {
        return name().startsWith("WECHAT") ? ("\ufeff" + text).getBytes(UTF_8) : text.getBytes(TextFile.GB18030);
    }

    /** Lines that end in CRLF. No cell holds a comma. */
    String text(List<BillRow> rows) {
        var lines = new ArrayList<>(head());
        for (int i = 0; i < rows.size(); i++) {
            lines.add(line(rows.get(i), SUBJECTS.get(i % SUBJECTS.size())));
        }
        lines.addAll(footer(rows));
        return lines.stream().map(line -> line + "\r\n").collect(Collectors.joining());
    }

    List<String> head() {
        String period = "#账号：[20880000000000010156]\n#起始日期：[2026年03月19日 00:00:00]   终止日期：[2026年03月20日 00:00:00]\n";
        String head = switch (this) {
            case WECHAT ->
                WECHAT_START + "应结订单金额,代金券金额,微信退款单号,商户退款单号,退款金额,充值券退款金额,退款类型,退款状态,商品名称,商户数据包,手续费,费率,订单金额,申请退款金额,费率备注";
            case WECHAT_OLD -> WECHAT_START + "总金额,企业红包金额,微信退款单号,商户退款单号,退款金额,企业红包退款金额,退款类型,退款状态,商品名称,商户数据包,手续费,费率";
            case WECHAT_FUNDS -> "记账时间,微信支付业务单号,资金流水单号,业务名称,业务类型,收支类型,收支金额(元),账户结余(元),资金变更提交申请人,备注,业务凭证号";
            case ALIPAY ->
                "#支付宝业务明细查询\n" + period + "#-----业务明细列表-----\n"
                        + "支付宝交易号,商户订单号,业务类型,商品名称,创建时间,完成时间,门店编号,门店名称,操作员,终端号,对方账户,订单金额（元）,商家实收（元）,"
                        + "支付宝红包（元）,集分宝（元）,支付宝优惠（元）,商家优惠（元）,券核销金额（元）,券名称,商家红包消费金额（元）,卡消费金额（元）,"
                        + "退款批次号/请求号,服务费（元）,分润（元）,备注";
            case ALIPAY_FUNDS ->
                "#支付宝账务明细查询\n" + period + "#-----账务明细列表-----\n"
                        + "账务流水号,业务流水号,商户订单号,商品名称,发生时间,对方账号,收入金额（+元）,支出金额（-元）,账户余额（元）,交易渠道,业务类型,备注";
            case UNIONPAY -> "";
        };
        return head.lines().toList();
    }

    private String line(BillRow row, String subject) {
        boolean paid = row.incoming();
        String time = TIME.format(row.time());
        String in = yuan(paid ? row.amount() : 0);
        String out = yuan(paid ? 0 : row.amount());
        String signed = yuan(row.signedAmount());
        String order = paid ? row.no() : row.originalNo();
        String ref = row.providerRef();
        return switch (this) {
            case WECHAT -> WECHAT_OLD.line(row, subject) + "," + marked(in, out, "");
            case WECHAT_OLD ->
                marked(
                        time,
                        "wx1",
                        "1900000001",
                        "0",
                        "",
                        paid ? ref : "4200000263202603170001",
                        order,
                        "o1",
                        "MICROPAY",
                        paid ? "SUCCESS" : "REFUND",
                        "OTHERS",
                        "CNY",
                        in,
                        "0.00",
                        paid ? "0" : ref,
                        paid ? "0" : row.no(),
                        out,
                        "0.00",
                        paid ? "" : "ORIGINAL",
                        paid ? "" : "SUCCESS",
                        subject,
                        "",
                        yuan(row.fee()) + "000",
                        "0.60%");
            case WECHAT_FUNDS ->
                marked(
                        time,
                        ref,
                        ref,
                        "交易",
                        paid ? "交易" : "退款",
                        paid ? "收入" : "支出",
                        yuan(row.amount()),
                        "9.00",
                        "system",
                        subject,
                        row.no());
            case ALIPAY ->
                "%s\t,%s\t,%s\t,%s,%s,%s,\t,\t,\t,\t,**(a***)\t,%s,%s,0.00,0.00,0.00,0.00,0.00,,0.00\t,0.00,%s\t,%s,0.00,"
                        .formatted(
                                ref,
                                order,
                                paid ? "交易" : "退款",
                                subject,
                                time,
                                time,
                                signed,
                                signed,
                                paid ? "" : row.no(),
                                yuan(-row.fee()));
            case ALIPAY_FUNDS ->
                "%s\t,%s\t,%s\t,%s,%s,**\t,%s,%s,9.00,支付宝,%s,"
                        .formatted(
                                ref, ref, row.no(), subject, time, in, paid ? "0.00" : signed, paid ? "在线支付" : "交易退款");
            case UNIONPAY ->
                record(
                        607,
                        Map.ofEntries(
                                Map.entry(0, paid ? "S22" : "S30"),
                                Map.entry(28, "123456 " + unionPayTime(row.time())),
                                Map.entry(66, "%012d".formatted(row.amount())),
                                Map.entry(87, ref),
                                Map.entry(112, row.no()),
                                Map.entry(166, credit(-row.fee()) + " " + credit(row.signedAmount() - row.fee())),
                                Map.entry(215, paid ? "01" : "04"),
                                Map.entry(293, "777290058100001"),
                                Map.entry(397, subject),
                                Map.entry(474, "1 " + row.originalNo())));
        };
    }

    private List<String> footer(List<BillRow> rows) {
        long paid = rows.stream().filter(BillRow::incoming).count();
        long returned = rows.size() - paid;
        String in = yuan(rows.stream()
                .filter(BillRow::incoming)
                .mapToLong(BillRow::amount)
                .sum());
        String out = yuan(rows.stream()
                .filter(row -> !row.incoming())
                .mapToLong(BillRow::amount)
                .sum());
        String fees = yuan(rows.stream().mapToLong(BillRow::fee).sum());
        String exported = "#导出时间：[2026年03月20日 09:00:00]";
        return switch (this) {
            case WECHAT ->
                List.of(
                        "总交易单数,应结订单总金额,退款总金额,充值券退款总金额,手续费总金额,订单总金额,申请退款总金额",
                        marked(rows.size() + ".0", in, out, "0.0", fees, in, out));
            case WECHAT_OLD -> List.of("总交易单数,总交易额,总退款金额,总企业红包退款金额,手续费总金额", marked(rows.size(), in, out, "0", fees));
            case WECHAT_FUNDS -> List.of("资金流水总笔数,收入笔数,收入金额,支出笔数,支出金额", marked(rows.size(), paid, in, returned, out));
            case ALIPAY ->
                List.of(
                        "#-----业务明细列表结束-----",
                        "#交易合计：" + paid + "笔，商家实收共" + in + "元，商家优惠共0.00元",
                        "#退款合计：" + returned + "笔，商家实收退款共-" + out + "元，商家优惠退款共0.00元",
                        exported);
            case ALIPAY_FUNDS ->
                List.of(
                        "#-----账务明细列表结束-----",
                        "#支出合计：" + returned + "笔，共-" + out + "元",
                        "#收入合计：" + paid + "笔，共" + in + "元",
                        exported);
            case UNIONPAY -> List.of();
        };
    }

    /** A fixed-width record with these values at these offsets in its GBK bytes. */
    static String record(int width, Map<Integer, String> values) {
        ByteBuffer bytes = ByteBuffer.wrap(" ".repeat(width).getBytes(UTF_8));
        values.forEach((offset, value) -> bytes.put(offset, value.getBytes(TextFile.GB18030)));
        return new String(bytes.array(), TextFile.GB18030);
    }

    private static String credit(long fen) {
        return (fen < 0 ? "D" : "C") + "%012d".formatted(Math.abs(fen));
    }

    private static String unionPayTime(Instant time) {
        return TIME.format(time).replaceAll("\\D", "").substring(4);
    }

    private static String marked(Object... cells) {
        return Stream.of(cells).map(cell -> "`" + cell).collect(Collectors.joining(","));
    }

    static String yuan(long fen) {
        return "%s%d.%02d".formatted(fen < 0 ? "-" : "", Math.abs(fen) / 100, Math.abs(fen) % 100);
    }
}
