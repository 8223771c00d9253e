package dev.payonce.gateway.providers.bill;

import dev.payonce.gateway.infra.value.Refusal;
import java.util.Map;

/** Refusals of a whole file. */
final class Damage {
    private static final String CODE = "bad_bill";
    private static final int MAX_QUOTED_CHARS = 40;

    private Damage() {}

    static Refusal of(String message) {
        return new Refusal(Refusal.Kind.UNPROCESSABLE, CODE, message);
    }

    static Refusal at(long line, String problem) {
        return new Refusal(
                Refusal.Kind.UNPROCESSABLE, CODE, "Line " + line + ": " + problem, Map.of("line", Long.toString(line)));
    }

    static Refusal notABill() {
        return of("This is not a WeChat Pay, Alipay or UnionPay bill: no known header or record is near its start.");
    }

    static Refusal noFooter(long lastLine, String footer) {
        return at(lastLine, "the file ends without its footer (" + footer + "), so it is probably cut short.");
    }

    static void unlessCounted(long line, String name, String stated, long rows) {
        if (Amounts.parse(stated) != rows * 100) {
            throw at(line, "the footer's " + name + " is " + quote(stated) + ", but the rows number " + rows + ".");
        }
    }

    static void unlessSummed(long line, String name, String stated, long fen) {
        if (Amounts.parse(stated) != fen) {
            throw at(
                    line,
                    "the footer's " + name + " is " + quote(stated) + ", but the rows add up to " + Amounts.yuan(fen)
                            + ".");
        }
    }

    /** A file's text, as it may be shown. */
    static String quote(String text) {
        String shown = text.length() > MAX_QUOTED_CHARS ? text.substring(0, MAX_QUOTED_CHARS) + "..." : text;
        return '"' + shown.replaceAll("[\\p{Cc}\\p{Cs}]", "?") + '"';
    }
}
