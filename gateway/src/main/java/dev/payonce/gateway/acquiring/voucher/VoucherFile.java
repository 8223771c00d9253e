package dev.payonce.gateway.acquiring.voucher;

import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.infra.file.BadFile;
import dev.payonce.gateway.infra.file.Spreadsheet;
import dev.payonce.gateway.infra.file.Spreadsheet.Entry;
import dev.payonce.gateway.infra.file.Spreadsheet.Heading;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.util.Currency;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;

/** Reads a merchant's list of vouchers. Amounts in it are in major units, as people write them. */
public final class VoucherFile {
    /** The English and Chinese names come first, and are those of a batch's download. */
    public static final Heading CODE = new Heading("Code", "券码", "Voucher code", "Coupon code", "兑换码", "优惠码", "优惠券码");

    public static final Heading AMOUNT = new Heading("Amount", "面额", "Value", "面值", "金额");
    public static final Heading CURRENCY = new Heading("Currency", "币种");
    public static final Heading MIN_SPEND = new Heading("Min spend", "最低消费", "Minimum spend", "使用门槛", "门槛");
    public static final Heading VALID_FROM = new Heading("Valid from", "生效时间", "生效日期", "开始时间", "开始日期");
    public static final Heading VALID_UNTIL =
            new Heading("Valid until", "有效期至", "Expires at", "Expires", "Expiry date", "截止日期", "到期日");
    public static final Heading MAX_USES = new Heading("Max uses", "可用次数", "使用次数");
    public static final Heading USED = new Heading("Used", "已用次数");
    public static final Heading STATUS = new Heading("Status", "状态");
    private static final List<Heading> OPTIONAL =
            List.of(CURRENCY, MIN_SPEND, VALID_FROM, VALID_UNTIL, MAX_USES, USED, STATUS);

    /** A limit under a heading that is not understood must not be dropped in silence. */
    private static final Pattern LIMIT = Pattern.compile(
            "valid|expir|until|before|from|start|^end|date|min|max|spend|limit|uses|currenc|期|时间|限|门槛|次数|满|截止|消费");

    private static final Pattern THOUSANDS_OR_NOT = Pattern.compile("[1-9]\\d{0,2}\\.\\d{3}");
    private static final Pattern TOTAL = Pattern.compile("(?i)((grand |sub)?totals?|sum|合计|总计|小计)[:：]?");

    /**
     * The terms that the upload gives for all of the file's vouchers.
     *
     * @param name What the batch and its vouchers are called.
     * @param currency The currency of all the file's amounts.
     * @param maxUsesPerPayer How often one `payer_ref` may use a voucher, counted over the whole batch.
     */
    @Query
    public record Shared(
            @Nullable String name,
            Currency currency,
            @Range(min = 1, max = Offer.MOST_USES) @Nullable Long maxUsesPerPayer) {}

    record Line(long number, Code code, Offer offer) {}

    private final Shared shared;
    private final Map<String, Line> byCode = new LinkedHashMap<>();

    private VoucherFile(Shared shared) {
        this.shared = shared;
    }

    /** @throws Refusal for the whole file, naming the line at fault */
    static List<Line> read(Path path, Shared shared) throws IOException {
        var file = new VoucherFile(shared);
        Spreadsheet.read(path, List.of(CODE, AMOUNT), OPTIONAL, LIMIT, file::add);
        if (file.byCode.isEmpty()) {
            throw BadFile.of("The file has a header and no vouchers.");
        }
        return List.copyOf(file.byCode.values());
    }

    /** What the file's vouchers would take off if each were used in full. Nothing is issued. */
    public static Money worth(Path path, Shared shared) throws IOException {
        double minor = read(path, shared).stream()
                .mapToDouble(line -> line.offer().worth(1).minor())
                .sum();
        return Offer.capped(minor, shared.currency());
    }

    private void add(Entry row) {
        String text = row.text(CODE);
        if (TOTAL.matcher(text).matches()) {
            return;
        }
        Code code = Code.parse(text)
                .orElseThrow(() -> row.bad(CODE, "which is not 1 to 64 letters, digits or _ - . : @ *"));
        Line twin = byCode.put(code.text().toUpperCase(Locale.ROOT), new Line(row.line(), code, offer(row)));
        if (twin != null) {
            throw row.bad(CODE, "as on line " + twin.number());
        }
        if (byCode.size() > Batch.MAX_VOUCHERS) {
            throw row.bad(CODE, "past the limit of " + Batch.MAX_VOUCHERS + " vouchers. Split the file");
        }
    }

    private Offer offer(Entry row) {
        String currency = shared.currency().getCurrencyCode();
        if (row.has(CURRENCY) && !row.text(CURRENCY).equalsIgnoreCase(currency)) {
            throw row.bad(CURRENCY, "but the batch is in " + currency);
        }
        if (row.has(USED) && row.hundredths(USED) > 0) {
            throw row.bad(USED, "and only unused vouchers can be issued");
        }
        if (row.has(STATUS)
                && Set.of("disabled", "已停用").contains(row.text(STATUS).toLowerCase(Locale.ROOT))) {
            throw row.bad(STATUS, "and a disabled voucher cannot be issued");
        }
        Instant validFrom = row.has(VALID_FROM) ? row.time(VALID_FROM) : null;
        Instant expiresAt = row.has(VALID_UNTIL) ? end(row.time(VALID_UNTIL)) : null;
        if (validFrom != null && expiresAt != null && !expiresAt.isAfter(validFrom)) {
            throw row.bad(VALID_UNTIL, "which is before the voucher starts");
        }
        int digits = shared.currency().getDefaultFractionDigits();
        return new Offer(
                shared.name(),
                whole(row, AMOUNT, digits, 1, Money.MAX_MINOR),
                shared.currency(),
                row.has(MIN_SPEND) ? whole(row, MIN_SPEND, digits, 0, Money.MAX_MINOR) : 0,
                validFrom,
                expiresAt,
                row.has(MAX_USES) ? whole(row, MAX_USES, 0, 1, Offer.MOST_USES) : 1,
                shared.maxUsesPerPayer());
    }

    /** A file names the last second that counts. A spreadsheet keeps a day as its midnight, so that means all of it. */
    private static Instant end(Instant last) {
        boolean day = last.atOffset(Beijing.ZONE).toLocalTime().equals(LocalTime.MIDNIGHT);
        return last.plus(day ? Duration.ofDays(1) : Duration.ofSeconds(1));
    }

    /** The cell's number in units that have so many {@code digits} after the point. */
    private static long whole(Entry row, Heading heading, int digits, long least, long most) {
        if (digits != 3 && row.matches(heading, THOUSANDS_OR_NOT)) {
            throw row.bad(heading, "whose point may or may not mark thousands. Write 1000 or 1");
        }
        BigDecimal units = BigDecimal.valueOf(row.hundredths(heading), 2 - digits);
        if (units.stripTrailingZeros().scale() > 0 || units.longValue() < least || units.longValue() > most) {
            throw row.bad(
                    heading,
                    "which is not from %s to %s in steps of %s"
                            .formatted(
                                    BigDecimal.valueOf(least, digits),
                                    BigDecimal.valueOf(most, digits),
                                    BigDecimal.valueOf(1, digits)));
        }
        return units.longValue();
    }
}
