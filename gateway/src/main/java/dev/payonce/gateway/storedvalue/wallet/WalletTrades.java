package dev.payonce.gateway.storedvalue.wallet;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.payonce.gateway.infra.file.BadFile;
import dev.payonce.gateway.infra.file.FoldedRow;
import dev.payonce.gateway.infra.file.NamedColumn;
import dev.payonce.gateway.infra.file.TableRow;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.providers.bill.BillFormat;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.bill.BillRow;
import dev.payonce.gateway.providers.bill.BillTotals;
import dev.payonce.gateway.providers.bill.TableLayout;
import java.io.IOException;
import java.io.OutputStream;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The wallet's bill, which the gateway both writes and reads. Amounts are in minor units, since currencies differ. */
final class WalletTrades extends TableLayout {
    private static final String NUMBER = "instruction_no";
    private static final String ACCOUNT = "account_no";

    private static final String TIME = "posted_at";
    private static final String KIND = "kind";
    private static final String AMOUNT = "amount_minor";
    private static final String TOTAL = "#total";
    private static final Pattern TITLE = Pattern.compile("#PayOncewalletbillof(\\d+-[A-Z]{3})for(.*)");
    private static final Pattern MINOR = Pattern.compile("[0-9]{1,15}");
    private static final DateTimeFormatter BEIJING =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss").withZone(Beijing.ZONE);

    static final BillFormat FORMAT = new BillFormat.Tabular(BillKind.TRADES, NUMBER, ACCOUNT, WalletTrades::new);

    /** A line of an account's statement. {@code amount} is negative for a payment, as the holder sees it. */
    record Trade(Instant time, String number, String accountNo, String reference, long amount) {}

    /** The footer, as its cells. */
    private static final class Footer {
        private long payments;
        private long paid;
        private long refunds;
        private long refunded;

        void add(boolean payment, long amount) {
            payments += payment ? 1 : 0;
            paid += payment ? amount : 0;
            refunds += payment ? 0 : 1;
            refunded += payment ? 0 : amount;
        }

        List<String> cells() {
            return List.of(
                    TOTAL,
                    "payments=" + payments,
                    "payments_total=" + paid,
                    "refunds=" + refunds,
                    "refunds_total=" + refunded);
        }
    }

    private final NamedColumn kind;
    private final NamedColumn number;
    private final NamedColumn amount;
    private final Footer sums = new Footer();

    private WalletTrades(List<FoldedRow> title, FoldedRow header, BillTotals totals) {
        super(header.required(TIME), TOTAL);
        kind = header.required(KIND);
        number = header.required(NUMBER);
        amount = header.required(AMOUNT);
        Matcher named = TITLE.matcher(title.isEmpty() ? "" : title.getFirst().text());
        if (!named.matches()) {
            throw BadFile.at(1, "the title is missing, which names the wallet and the day.");
        }
        try {
            totals.provider().currencyOf(named.group(1));
            LocalDate date = LocalDate.parse(named.group(2));
            totals.account(1, named.group(1));
            totals.period(date, date);
        } catch (DateTimeException | IllegalArgumentException _) {
            throw BadFile.at(1, "the title names a day or a currency that does not exist.");
        }
    }

    /** Writes a whole bill, and closes {@code out}. */
    static void write(String payee, LocalDate date, Iterator<Trade> trades, OutputStream out) throws IOException {
        var sums = new Footer();
        try (CsvWriter csv = CsvWriter.builder().build(out)) {
            csv.writeRecord("#PayOnce wallet bill of %s for %s".formatted(payee, date));
            csv.writeRecord(TIME, KIND, NUMBER, ACCOUNT, "reference", AMOUNT);
            trades.forEachRemaining(trade -> {
                boolean payment = trade.amount() < 0;
                sums.add(payment, Math.abs(trade.amount()));
                csv.writeRecord(
                        BEIJING.format(trade.time()),
                        payment ? "payment" : "refund",
                        trade.number(),
                        trade.accountNo(),
                        trade.reference(),
                        Long.toString(Math.abs(trade.amount())));
            });
            csv.writeRecord(sums.cells());
        }
    }

    @Override
    protected BillRow read(TableRow row) {
        BillRow.Kind what = switch (row.text(kind)) {
            case "payment" -> BillRow.Kind.PAYMENT;
            case "refund" -> BillRow.Kind.REFUND;
            default -> throw row.bad(kind, "which is neither payment nor refund");
        };
        if (!MINOR.matcher(row.text(amount)).matches()) {
            throw row.bad(amount, "which is not a whole number of minor units");
        }
        long minor = Long.parseLong(row.text(amount));
        boolean payment = what == BillRow.Kind.PAYMENT;
        sums.add(payment, minor);
        return new BillRow(
                row.line(),
                what,
                payment,
                row.requiredNumber(number),
                "",
                "",
                "",
                minor,
                0,
                row.time(time),
                false,
                0,
                null);
    }

    @Override
    protected void check(List<FoldedRow> footer) {
        if (footer.size() > 1) {
            throw BadFile.at(footer.get(1).number(), "more rows follow the footer. A file must hold one bill.");
        }
        if (!footer.getFirst().cells().equals(sums.cells())) {
            throw BadFile.at(
                    footer.getFirst().number(),
                    "the footer disagrees with the rows, which add up to " + String.join(",", sums.cells()) + ".");
        }
    }
}
