package dev.payonce.gateway.core.api;

import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.TextLine;
import jakarta.validation.constraints.Min;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Why a rule is changed, and on what condition.
 *
 * @param reason Why, for the record of changes, in at most 500 characters. Also the header PayOnce-Reason, percent-encoded.
 * @param alert The alert that this answers, the gateway's or another system's, in at most 128 characters. Also the header PayOnce-Alert.
 * @param ifVersion Refuses the change unless this is still the rule's version. Also the header PayOnce-If-Version.
 * @param revertAt When the rule goes back by itself, within 366 days. Also the header PayOnce-Revert-At.
 */
public record RuleChange(
        @DescribedAs(String.class) @TextLine(Author.MAX_REASON_CHARS) @Nullable
        String reason,

        @DescribedAs(String.class) @TextLine(Author.MAX_ALERT_CHARS) @Nullable
        String alert,

        @DescribedAs(Long.class) @Min(0) @Nullable Long ifVersion,
        @Nullable Instant revertAt) {}
