package dev.payonce.gateway.core.instruction;

import dev.payonce.gateway.infra.value.Names;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What an instruction is for. Each kind has its own series of numbers, which start with its letters. */
public enum InstructionKind {
    CHARGE("P"),
    /** Money that the merchant gives back. */
    REFUND("R"),
    /** Money that goes back because it came when it was no longer wanted. Each try takes the next letter. */
    RETURN("BCDEFGH"),
    PAYOUT("T"),
    TRANSFER("X");

    final String letters;

    InstructionKind(String letters) {
        this.letters = letters;
    }

    /** The letter that its numbers start from. */
    public String series() {
        return letters.substring(0, 1);
    }

    /** Text that sorts above all of its numbers, and below those of the next series. */
    public String endOfSeries() {
        return Character.toString(letters.charAt(letters.length() - 1) + 1);
    }

    /**
     * SQL for finding a merchant's instructions of this kind. {@code kind} is the condition. The range of numbers
     * leaves out no more rows: it lets the primary key find them, so that payments need not write another index.
     */
    public String sql(String alias) {
        return sql(alias, this, this);
    }

    /** The same for two kinds, given in the order of their letters. */
    public static String sql(String alias, InstructionKind first, InstructionKind last) {
        String kinds = Stream.of(first, last).distinct().map(Names::of).collect(Collectors.joining("', '"));
        return "%1$s.kind IN ('%2$s') AND %1$s.no >= '%3$s' AND %1$s.no < '%4$s'"
                .formatted(alias, kinds, first.series(), last.endOfSeries());
    }
}
