package dev.payonce.gateway.providers.unionpay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.infra.file.BadFile;
import dev.payonce.gateway.infra.file.TextFile;
import dev.payonce.gateway.infra.value.Refusal;

/** One of UnionPay's records, as its GBK bytes with one character for each. */
record FixedWidthRecord(long number, String bytes) {
    /** A field, with its offset in bytes. One separator follows each. */
    record Field(String name, int offset, int width) {}

    /**
     * The line with its fields back in place, whether it was read as GBK bytes, UTF-8 bytes or text.
     *
     * @param widths those of all the record's fields but the last
     */
    static FixedWidthRecord align(long number, String line, int[] widths) {
        byte[] bytes = line.getBytes(ISO_8859_1);
        boolean decoded = !line.equals(new String(bytes, ISO_8859_1));
        String text = decoded ? line : new String(bytes, UTF_8);
        // Some GBK happens to be valid UTF-8 too, but hardly ever UTF-8 for Chinese.
        if (decoded
                || (!text.equals(line)
                        && text.indexOf('\ufffd') < 0
                        && text.chars().anyMatch(c -> c > 0x7ff))) {
            String gbk = new String(text.getBytes(TextFile.GB18030), ISO_8859_1);
            if (isAligned(gbk, widths)) {
                return new FixedWidthRecord(number, gbk);
            }
        }
        if (decoded || !isAligned(line, widths)) {
            throw BadFile.at(number, "the record's fields are not at their fixed positions.");
        }
        return new FixedWidthRecord(number, line);
    }

    private static boolean isAligned(String line, int[] widths) {
        int at = -1;
        for (int width : widths) {
            at += width + 1;
            if (at < line.length() && line.charAt(at) != line.charAt(widths[0])) {
                return false;
            }
        }
        return true;
    }

    /** Empty if the line ends before the field, as it does once an editor has trimmed its padding. */
    String text(Field field) {
        int start = Math.min(field.offset(), bytes.length());
        int end = Math.min(field.offset() + field.width(), bytes.length());
        String text = bytes.substring(start, end).trim();
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) <= ' ' || text.charAt(i) > '~') {
                throw bad(field, text, "letters and digits");
            }
        }
        return text;
    }

    String required(Field field) {
        String text = text(field);
        if (text.isEmpty()) {
            throw BadFile.at(number, field.name() + " is empty. The record may be cut short.");
        }
        return text;
    }

    long digits(Field field) {
        return digits(field, required(field));
    }

    /** An amount that starts with C for a credit or D for a debit. Zero needs neither. */
    long signed(Field field) {
        String text = text(field);
        if (text.startsWith("C") || text.startsWith("D")) {
            return digits(field, text.substring(1)) * (text.startsWith("C") ? 1 : -1);
        }
        if (!text.isEmpty() && digits(field, text) != 0) {
            throw bad(field, text, "C or D and then digits");
        }
        return 0;
    }

    private long digits(Field field, String text) {
        try {
            return Long.parseUnsignedLong(text);
        } catch (NumberFormatException _) {
            throw bad(field, text(field), "digits");
        }
    }

    Refusal bad(Field field, String text, String form) {
        return BadFile.at(number, field.name() + " is " + BadFile.quote(text) + ", but should be " + form + ".");
    }
}
