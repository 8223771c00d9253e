package dev.payonce.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.alipay.api.request.AlipayDataDataserviceBillDownloadurlQueryRequest;
import com.wechat.pay.java.core.exception.ServiceException;
import com.wechat.pay.java.service.billdownload.BillDownloadServiceExtension;
import com.wechat.pay.java.service.billdownload.DigestBillEntity;
import com.wechat.pay.java.service.billdownload.model.BillType;
import com.wechat.pay.java.service.billdownload.model.GetFundFlowBillRequest;
import com.wechat.pay.java.service.billdownload.model.GetTradeBillRequest;
import com.wechat.pay.java.service.billdownload.model.TarType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;

/** Downloads bills as a merchant would. A damaged file is an {@link IOException}. */
final class BillClerk {
    /** The provider gave this code in place of a file. */
    static final class NoFile extends RuntimeException {
        private static final long serialVersionUID = 1;

        NoFile(@Nullable String code) {
            super(code);
        }
    }

    private static final Charset GBK = Charset.forName("GBK");

    private BillClerk() {}

    /** The trade bill's rows as {@code number amount fee}, in fen. Money and fees given back are negative. */
    static List<String> rows(Merchant merchant, String date) throws IOException {
        List<String> rows = new ArrayList<>();
        switch (merchant) {
            case WechatMerchant wechat -> {
                for (var row : table(trades(wechat, date, BillType.ALL))) {
                    boolean sale = row.get("交易状态").equals("SUCCESS");
                    rows.add(row(
                            row.get(sale ? "商户订单号" : "商户退款单号"),
                            fen(row, "订单金额") - fen(row, "申请退款金额"),
                            fen(row, "手续费")));
                }
            }
            case AlipayMerchant alipay -> {
                for (var row : table(files(alipay, date, "trade").firstEntry().getValue())) {
                    boolean sale = row.get("业务类型").equals("交易");
                    rows.add(row(row.get(sale ? "商户订单号" : "退款批次号/请求号"), fen(row, "订单金额（元）"), -fen(row, "服务费（元）")));
                }
            }
            default -> {
                for (String line :
                        files((UnionpayMerchant) merchant, date).firstEntry().getValue()) {
                    assertThat(line).hasSize(607);
                    long amountFen = Long.parseLong(line.substring(66, 78)) * (line.startsWith("01", 215) ? 1 : -1);
                    assertThat(signed(line, 180)).isEqualTo(amountFen + signed(line, 166));
                    rows.add(row(line.substring(112, 144).strip(), amountFen, -signed(line, 166)));
                }
            }
        }
        return rows;
    }

    /** The fund statement's lines as {@code type amount balance}, in fen. */
    static List<String> funds(Merchant merchant, String date) throws IOException {
        if (merchant instanceof WechatMerchant wechat) {
            var request = new GetFundFlowBillRequest();
            request.setBillDate(date);
            return table(checked(() -> service(wechat).getFundFlowBill(request))).stream()
                    .map(line -> row(
                            line.get("业务类型"),
                            fen(line, "收支金额(元)") * (line.get("收支类型").equals("收入") ? 1 : -1),
                            fen(line, "账户结余(元)")))
                    .toList();
        }
        return table(files((AlipayMerchant) merchant, date, "signcustomer")
                        .firstEntry()
                        .getValue())
                .stream()
                .map(line -> row(line.get("业务类型"), fen(line, "收入金额（+元）") + fen(line, "支出金额（-元）"), fen(line, "账户余额（元）")))
                .toList();
    }

    static List<String> trades(WechatMerchant merchant, String date, BillType type) throws IOException {
        var request = new GetTradeBillRequest();
        request.setBillDate(date);
        request.setBillType(type);
        request.setTarType(TarType.GZIP);
        return checked(() -> service(merchant).getTradeBill(request));
    }

    static SequencedMap<String, List<String>> files(AlipayMerchant merchant, String date, String type)
            throws IOException {
        var request = new AlipayDataDataserviceBillDownloadurlQueryRequest();
        request.setBizContent(Control.json("bill_type", type, "bill_date", date));
        var answer = merchant.execute(request);
        if (!answer.isSuccess()) {
            throw new NoFile(answer.getSubCode());
        }
        assertThat(answer.getBillDownloadUrl()).startsWith(merchant.control.root() + "/");
        return unzip(URI.create(answer.getBillDownloadUrl()).toURL().openStream());
    }

    static SequencedMap<String, List<String>> files(UnionpayMerchant merchant, String date) throws IOException {
        var answer = merchant.call(
                "76",
                "01",
                "unused",
                "fileType",
                "00",
                "settleDate",
                date.substring(5).replace("-", ""));
        if (!answer.containsKey("fileContent")) {
            throw new NoFile(answer.get("respCode"));
        }
        try (var zip = new InflaterInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(answer.get("fileContent"))))) {
            return unzip(new ByteArrayInputStream(zip.readAllBytes()));
        }
    }

    /** The rows under the first header, by column. */
    static List<Map<String, String>> table(List<String> lines) {
        List<String> plain =
                lines.stream().filter(line -> !line.startsWith("#")).toList();
        String[] columns = plain.getFirst().replace("\uFEFF", "").split(",", -1);
        return plain.stream()
                .skip(1)
                .takeWhile(line -> !line.startsWith("总交易单数") && !line.startsWith("资金流水总笔数"))
                .map(line -> {
                    String[] cells = line.split(",", -1);
                    assertThat(cells).hasSameSizeAs(columns);
                    return IntStream.range(0, cells.length)
                            .boxed()
                            .collect(Collectors.toMap(
                                    i -> columns[i],
                                    i -> cells[i].replace("`", "").strip()));
                })
                .toList();
    }

    /** One of UnionPay's signed amounts: a credit is positive. */
    static long signed(String line, int offset) {
        return Long.parseLong(line.substring(offset + 1, offset + 13)) * (line.charAt(offset) == 'C' ? 1 : -1);
    }

    private static BillDownloadServiceExtension service(WechatMerchant merchant) {
        return new BillDownloadServiceExtension.Builder()
                .httpClient(merchant.http)
                .decryptor(merchant.config.createDecryptor())
                .build();
    }

    private static List<String> checked(Supplier<DigestBillEntity> download) throws IOException {
        try {
            DigestBillEntity bill = download.get();
            try (InputStream content = bill.getInputStream()) {
                String text = new String(content.readAllBytes(), UTF_8);
                if (!bill.verifyHash()) {
                    throw new IOException("the hash is wrong");
                }
                return text.lines().toList();
            }
        } catch (ServiceException e) {
            throw new NoFile(e.getErrorCode());
        }
    }

    private static SequencedMap<String, List<String>> unzip(InputStream file) throws IOException {
        var entries = new LinkedHashMap<String, List<String>>();
        try (var zip = new ZipInputStream(file, GBK)) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                entries.put(
                        entry.getName(),
                        new String(zip.readAllBytes(), GBK).lines().toList());
            }
        }
        return entries;
    }

    private static long fen(Map<String, String> row, String column) {
        return new BigDecimal(row.get(column)).movePointRight(2).longValueExact();
    }

    private static String row(String name, long first, long second) {
        return name + " " + first + " " + second;
    }
}
