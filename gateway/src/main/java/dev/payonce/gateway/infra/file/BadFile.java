package dev.payonce.gateway.infra.file;

import dev.payonce.gateway.infra.http.Problem;
import dev.payonce.gateway.infra.schema.AddsTo;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;

/** Refusals of a whole file that is being read. */
public final class BadFile {
    /** The file cannot be read, or `line` is at fault. */
    public static final ProblemCode CODE = ProblemCode.unprocessable("bad_file");

    /** The file's line at fault, for `bad_bill`, `bad_file` and `voucher_exists`. */
    @AddsTo(Problem.class)
    public static final Refusal.Fact<String> LINE = new Refusal.Fact<>("line");

    private static final int MAX_QUOTED_CHARS = 40;

    private BadFile() {}

    public static Refusal of(String message) {
        return CODE.refuse(message);
    }

    public static Refusal at(long line, String problem) {
        return of("Line " + line + ": " + problem).with(LINE, Long.toString(line));
    }

    /** The same refusal under another code, with {@code prefix} before its message. It keeps its line. */
    public static Refusal restate(Refusal refusal, ProblemCode code, String prefix) {
        Refusal restated = code.refuse(prefix + refusal.getMessage());
        return refusal.facts().get(LINE.name()) instanceof String line ? restated.with(LINE, line) : restated;
    }

    /** A file's text, as it may be shown. */
    public static String quote(String text) {
        String shown = text.length() > MAX_QUOTED_CHARS ? text.substring(0, MAX_QUOTED_CHARS) + "..." : text;
        return '"' + shown.replaceAll("[\\p{Cc}\\p{Cs}]", "?") + '"';
    }
}
