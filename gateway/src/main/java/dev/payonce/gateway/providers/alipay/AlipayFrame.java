package dev.payonce.gateway.providers.alipay;

import dev.payonce.gateway.infra.file.BadFile;
import dev.payonce.gateway.infra.file.FoldedRow;
import dev.payonce.gateway.infra.file.TimeParser;
import dev.payonce.gateway.providers.bill.BillFormat;
import dev.payonce.gateway.providers.bill.BillTotals;
import dev.payonce.gateway.providers.bill.FooterChecks;
import dev.payonce.gateway.providers.bill.TableLayout;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The sentences above and below Alipay's tables. */
final class AlipayFrame {
    /** The account is the seller's 16-digit id, followed by the currency's code. */
    private static final Pattern ACCOUNT = Pattern.compile("账号:\\[?(\\d{16})");

    private static final String DAY = "日期:\\[?(\\d{4})[年/.-](\\d\\d?)[月/.-](\\d\\d?)";
    private static final Pattern PERIOD = Pattern.compile("起始" + DAY + ".{0,40}?终止" + DAY);
    private static final Pattern AMOUNT = Pattern.compile("共-?([^元共]{1,30})元");

    private AlipayFrame() {}

    /** Reads the title before the table's columns. */
    static BillFormat.Opener around(Function<FoldedRow, TableLayout> table) {
        return (title, header, totals) -> {
            readTitle(title, totals);
            return table.apply(header);
        };
    }

    private static void readTitle(List<FoldedRow> title, BillTotals totals) {
        for (FoldedRow line : title) {
            Matcher account = ACCOUNT.matcher(line.text());
            if (account.find()) {
                totals.account(line.number(), account.group(1));
            } else if (line.text().contains("#账号:[")) {
                throw BadFile.at(line.number(), "账号 is not an Alipay account's number.");
            }
            Matcher period = PERIOD.matcher(line.text());
            if (period.find()) {
                LocalDate first = day(line, period, 1);
                totals.period(first, day(line, period, 4).minusDays(1));
            }
        }
    }

    private static LocalDate day(FoldedRow line, Matcher period, int group) {
        try {
            return TimeParser.day(period.group(group), period.group(group + 1), period.group(group + 2));
        } catch (DateTimeException _) {
            throw BadFile.at(line.number(), "the bill's period has a date that does not exist.");
        }
    }

    /** Checks a line such as {@code #收入合计：6笔，共0.06元}: its count, then each of its amounts, whose signs vary. */
    static void checkTotals(List<FoldedRow> footer, String name, long rows, long... fen) {
        Pattern start = Pattern.compile(name + ":([^笔]{1,20})笔");
        for (FoldedRow line : footer) {
            Matcher count = start.matcher(line.text());
            if (count.find()) {
                FooterChecks.requireCount(line.number(), name, count.group(1), rows);
                Matcher amount = AMOUNT.matcher(line.text());
                for (long sum : fen) {
                    if (!amount.find()) {
                        throw FooterChecks.missing(line.number(), "the amounts of " + name);
                    }
                    FooterChecks.requireSum(line.number(), name, amount.group(1), Math.abs(sum));
                }
                return;
            }
        }
        throw FooterChecks.missing(footer.getLast().number(), name);
    }
}
