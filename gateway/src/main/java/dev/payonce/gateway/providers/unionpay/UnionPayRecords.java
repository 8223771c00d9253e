package dev.payonce.gateway.providers.unionpay;

import dev.payonce.gateway.infra.file.BadFile;
import dev.payonce.gateway.infra.file.TextFile;
import dev.payonce.gateway.infra.file.TimeParser;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.bill.BillFormat;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.bill.BillRow;
import dev.payonce.gateway.providers.bill.BillRow.Kind;
import dev.payonce.gateway.providers.bill.BillTotals;
import dev.payonce.gateway.providers.unionpay.FixedWidthRecord.Field;
import java.io.IOException;
import java.io.Reader;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.MonthDay;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** UnionPay's fixed-width files: ZM for the day's transactions, and ZME for its disputes and adjustments. */
final class UnionPayRecords {
    private static final Pattern NAME = Pattern.compile("INN(\\d\\d)(\\d\\d)(\\d\\d)\\d\\dZME?_([0-9A-Z]{15})");
    private static final Pattern MARK = Pattern.compile("^(\u00ef\u00bb\u00bf|\ufeff)");
    private static final Pattern START = Pattern.compile("\\w{3}\\W.{11}\\W.{11}\\W.{6}\\W\\d{10}\\W");
    /** A row may be dated a little after its file, but not by more than this. */
    private static final int MAX_DAYS_AHEAD = 31;

    private static final int[] ZM_WIDTHS = {
        3, 11, 11, 6, 10, 19, 12, 4, 2, 21, 2, 32, 2, 6, 10, 13, 13, 4, 15, 2, 2, 6, 2, 4, 32, 1, 21, 15, 1, 15, 32, 13,
        13, 8, 32, 13, 13, 12, 2, 1, 32
    };
    private static final int[] ZME_WIDTHS = {3, 11, 11, 6, 10, 19, 12, 4, 2, 2, 6, 10, 4, 12, 13, 13, 15, 15, 1, 12, 2};
    private static final int ZM_BYTES = 607;
    private static final int ZME_BYTES = 339;

    private static final Field CODE = new Field("交易代码", 0, 3);
    private static final Field TRACE = new Field("系统跟踪号", 28, 6);
    private static final Field TIME = new Field("交易传输时间", 35, 10);
    private static final Field AMOUNT = new Field("交易金额", 66, 12);
    private static final Field QUERY_ID = new Field("查询流水号", 87, 21);
    private static final Field ORDER = new Field("商户订单号", 112, 32);
    private static final Field CARD_TYPE = new Field("支付卡类型", 145, 2);
    private static final Field FEE = new Field("商户手续费", 166, 13);
    private static final Field SETTLED = new Field("结算金额", 180, 13);
    private static final Field TYPE = new Field("交易类型", 215, 2);
    private static final Field MERCHANT = new Field("商户代码", 293, 15);
    private static final Field DISCOUNT = new Field("优惠金额", 430, 13);
    private static final Field INSTALMENT_FEE = new Field("分期付款附加手续费", 458, 12);
    private static final Field ORIGINAL_ORDER = new Field("原始交易订单号", 476, 32);
    private static final Field ZME_EARLIER_TRACE = new Field("上一笔交易的系统跟踪号", 90, 6);
    private static final Field ZME_EARLIER_TIME = new Field("上一笔交易的日期时间", 97, 10);
    private static final Field ZME_FEE = new Field("商户手续费", 126, 13);
    private static final Field ZME_SETTLED = new Field("结算金额", 140, 13);
    private static final Field ZME_MERCHANT = new Field("商户代码", 170, 15);

    /** The periodic files and the reports, which repeat the day's rows. */
    private static final Pattern REPEATS = Pattern.compile("(^|/)RD\\d|PED(ERR)?_\\d");

    static final BillFormat FORMAT = new BillFormat.Records() {
        @Override
        public BillKind kind() {
            return BillKind.TRADES;
        }

        @Override
        public boolean isBillName(String fileName) {
            return NAME.matcher(fileName).find();
        }

        @Override
        public boolean isPassedOver(String fileName) {
            return REPEATS.matcher(fileName).find();
        }

        @Override
        public boolean startsLikeBill(TextFile file) {
            return START.matcher(
                            MARK.matcher(file.bytewiseHead()).replaceFirst("").stripLeading())
                    .lookingAt();
        }

        @Override
        public void read(TextFile file, BillTotals totals) throws IOException {
            new UnionPayRecords(file.name(), totals).read(file.bytewise());
        }
    };

    private final BillTotals totals;
    /** Times have no year, so each is the latest that is not after this day. */
    private final LocalDate latest;

    private UnionPayRecords(String fileName, BillTotals totals) {
        this.totals = totals;

        Matcher name = NAME.matcher(fileName);
        LocalDate date = LocalDate.now(Beijing.ZONE);
        if (name.find()) {
            date = day(name);
            totals.period(date, date);
            totals.account(1, name.group(4));
        }
        latest = date.plusDays(MAX_DAYS_AHEAD);
    }

    private static LocalDate day(Matcher name) {
        try {
            return TimeParser.day("20" + name.group(1), name.group(2), name.group(3));
        } catch (DateTimeException _) {
            throw BadFile.of("The name " + name.group() + " has a date that does not exist.");
        }
    }

    private void read(Reader reader) throws IOException {
        var lines = new LineReader(reader);
        for (String line = lines.next(); line != null; line = lines.next()) {
            String record = lines.number() == 1 ? MARK.matcher(line).replaceFirst("") : line;
            if (record.isBlank()) {
                continue;
            }
            if (!START.matcher(record).lookingAt()) {
                throw BadFile.at(lines.number(), "this is not a UnionPay record, or it is cut short.");
            }
            // Where ZM has the middle of its queryId, ZME has a separator.
            int telling = ZME_EARLIER_TRACE.offset() - 1;
            boolean adjustment = record.length() > telling
                    && record.charAt(telling) == record.charAt(CODE.width())
                    && record.length() < ORIGINAL_ORDER.offset();
            if (!lines.ended() && record.length() < (adjustment ? ZME_BYTES : ZM_BYTES) - wideChars(record)) {
                throw BadFile.at(lines.number(), "the last record is cut short.");
            }
            totals.add(
                    adjustment
                            ? adjustment(FixedWidthRecord.align(lines.number(), record, ZME_WIDTHS))
                            : transaction(FixedWidthRecord.align(lines.number(), record, ZM_WIDTHS)));
        }
    }

    private static long wideChars(String record) {
        return record.chars().filter(c -> c > 0xff).count();
    }

    private BillRow transaction(FixedWidthRecord line) {
        totals.account(line.number(), line.required(MERCHANT));
        long amount = line.digits(AMOUNT);
        long fee = -line.signed(FEE);
        long moved = line.signed(SETTLED) + fee;
        String type = line.text(TYPE);
        Kind kind = switch (type.isEmpty() ? line.text(CODE) : type) {
            case "01", "S22" -> Kind.PAYMENT;
            case "04", "S30" -> Kind.REFUND;
            case "31", "V52" -> Kind.REVERSAL;
            default -> Kind.ADJUSTMENT;
        };
        boolean incoming = kind == Kind.PAYMENT || (kind == Kind.ADJUSTMENT && moved > 0);
        if (kind == Kind.ADJUSTMENT && moved == 0) {
            amount = 0;
        } else if (moved != (incoming ? amount : -amount)
                && line.signed(DISCOUNT) == 0
                && line.signed(INSTALMENT_FEE) == 0) {
            throw unbalanced(line);
        }
        // Who funds a discount is not said. It was the merchant as far as the discount is missing from what moved.
        long missing = kind == Kind.ADJUSTMENT ? 0 : Math.max(0, amount - Math.abs(moved));
        long coupon = Math.min(missing, Math.abs(line.signed(DISCOUNT)));
        String no = line.required(ORDER);
        String original = kind == Kind.PAYMENT ? "" : line.text(ORIGINAL_ORDER);
        if (kind == Kind.REVERSAL) {
            original = original.isEmpty() ? no : original;
            no = original;
        }
        String trace = line.text(TRACE) + line.text(TIME);
        return new BillRow(
                line.number(),
                kind,
                incoming,
                no,
                original,
                line.text(QUERY_ID),
                trace,
                amount,
                fee,
                time(line),
                false,
                coupon,
                kind == Kind.PAYMENT
                        ? totals.provider().fundOf(line.text(CARD_TYPE)).orElse(null)
                        : null);
    }

    /** A dispute that has moved no money yet settles nothing, and counts as an adjustment of zero. */
    private BillRow adjustment(FixedWidthRecord line) {
        totals.account(line.number(), line.required(ZME_MERCHANT));
        long fee = -line.signed(ZME_FEE);
        long moved = line.signed(ZME_SETTLED) + fee;
        if (moved != 0 && Math.abs(moved) != line.digits(AMOUNT)) {
            throw unbalanced(line);
        }
        String trace = line.text(ZME_EARLIER_TRACE) + line.text(ZME_EARLIER_TIME);
        return new BillRow(
                line.number(),
                Kind.ADJUSTMENT,
                moved > 0,
                "",
                "",
                "",
                trace,
                Math.abs(moved),
                fee,
                time(line),
                false,
                0,
                null);
    }

    private static Refusal unbalanced(FixedWidthRecord line) {
        return BadFile.at(line.number(), "结算金额 is not 交易金额 net of 商户手续费.");
    }

    private Instant time(FixedWidthRecord line) {
        long digits = line.digits(TIME);
        try {
            var day = MonthDay.of((int) (digits / 100_000_000), (int) (digits / 1_000_000 % 100));
            int year = latest.getYear() - (day.isAfter(MonthDay.from(latest)) ? 1 : 0);
            while (!day.isValidYear(year)) {
                year--;
            }
            return day.atYear(year)
                    .atTime((int) (digits / 10_000 % 100), (int) (digits / 100 % 100), (int) (digits % 100))
                    .toInstant(Beijing.ZONE);
        } catch (DateTimeException _) {
            throw line.bad(TIME, line.text(TIME), "a time as MMddHHmmss");
        }
    }
}
