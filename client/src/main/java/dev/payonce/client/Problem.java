package dev.payonce.client;

import org.jspecify.annotations.Nullable;

/**
 * The gateway's reason for not doing what was asked.
 *
 * @param code for programs, such as {@code terms_differ}
 * @param detail for people
 * @param field the field or parameter at fault
 * @param line the uploaded file's line at fault
 * @param orderNo with {@code sale_open} and {@code pay_code_used}, the other payment, which the payer may be paying
 * @param version with {@code stale}, the rule's version now
 */
public record Problem(
        String type,
        int status,
        String code,
        String detail,
        @Nullable String field,
        @Nullable String line,
        @Nullable String orderNo,
        @Nullable String version,
        @Nullable Long available) {
    /** As in release 0.1.0. */
    public Problem(
            String type,
            int status,
            String code,
            String detail,
            @Nullable String field,
            @Nullable String line,
            @Nullable String orderNo,
            @Nullable String version) {
        this(type, status, code, detail, field, line, orderNo, version, null);
    }

    String summary() {
        return status + " " + code + ": " + detail;
    }
}
