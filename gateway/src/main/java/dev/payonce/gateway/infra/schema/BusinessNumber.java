package dev.payonce.gateway.infra.schema;

import static java.lang.annotation.ElementType.FIELD;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import jakarta.validation.Constraint;
import jakarta.validation.Payload;
import jakarta.validation.ReportAsSingleViolation;
import jakarta.validation.constraints.Pattern;
import java.lang.annotation.Retention;
import java.lang.annotation.Target;

/** The caller's own number for something, or an id: safe in a path, in a provider's message and in a log. */
@Target(FIELD)
@Retention(RUNTIME)
@Pattern(regexp = Text.NUMBER)
@ReportAsSingleViolation
@Constraint(validatedBy = {})
public @interface BusinessNumber {
    String message() default Text.NUMBER_RULE;

    Class<?>[] groups() default {};

    Class<? extends Payload>[] payload() default {};
}
