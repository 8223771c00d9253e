package dev.payonce.gateway.infra.http;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import dev.payonce.gateway.infra.schema.AddsTo;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.util.Map;

/**
 * An error, by RFC 9457. Except with `outcome_unknown`, nothing was recorded or sent.
 *
 * @param type `urn:payonce:problem:` and the code.
 * @param title The HTTP status in words.
 * @param status The HTTP status.
 * @param code What went wrong, for programs.
 * @param detail What went wrong, for people. Its words may change.
 */
public record Problem(
        String type,
        String title,
        int status,
        @DescribedAs(ProblemCode.class) String code,
        String detail,
        @JsonAnyGetter Map<String, ?> facts) {
    /** The field or parameter at fault. */
    @AddsTo(Problem.class)
    public static final Refusal.Fact<String> FIELD = new Refusal.Fact<>("field");

    /** The seconds to wait, as in Retry-After. */
    @AddsTo(Problem.class)
    public static final Refusal.Fact<String> RETRY_AFTER = new Refusal.Fact<>("retry_after");
}
