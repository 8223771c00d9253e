package dev.payonce.gateway.providers.bill;

import dev.payonce.gateway.infra.file.AmountParser;
import dev.payonce.gateway.infra.file.BadFile;
import dev.payonce.gateway.infra.value.Refusal;
import java.math.BigDecimal;

/** Refuses a bill whose footer is missing, or disagrees with its rows. */
public final class FooterChecks {
    private FooterChecks() {}

    public static Refusal missing(long lastLine, String footer) {
        return BadFile.at(lastLine, "the file ends without its footer (" + footer + "), so it is probably cut short.");
    }

    public static void requireCount(long line, String name, String stated, long rows) {
        if (AmountParser.parse(stated) != rows * 100) {
            throw disagrees(line, name, stated, "number " + rows);
        }
    }

    public static void requireSum(long line, String name, String stated, long fen) {
        if (AmountParser.parse(stated) != fen) {
            throw disagrees(
                    line,
                    name,
                    stated,
                    "add up to " + BigDecimal.valueOf(fen, 2).toPlainString());
        }
    }

    private static Refusal disagrees(long line, String name, String stated, String actual) {
        return BadFile.at(
                line, "the footer's " + name + " is " + BadFile.quote(stated) + ", but the rows " + actual + ".");
    }
}
