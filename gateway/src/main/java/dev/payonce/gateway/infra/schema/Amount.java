package dev.payonce.gateway.infra.schema;

import static java.lang.annotation.ElementType.FIELD;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import dev.payonce.gateway.infra.value.Money;
import jakarta.validation.Constraint;
import jakarta.validation.Payload;
import jakarta.validation.ReportAsSingleViolation;
import java.lang.annotation.Retention;
import java.lang.annotation.Target;
import org.hibernate.validator.constraints.Range;

/** An amount above zero, in minor units. */
@Target(FIELD)
@Retention(RUNTIME)
@Range(min = 1, max = Money.MAX_MINOR)
@ReportAsSingleViolation
@Constraint(validatedBy = {})
public @interface Amount {
    String message() default "must be a whole number of minor units, from 1 to " + Money.MAX_MINOR;

    Class<?>[] groups() default {};

    Class<? extends Payload>[] payload() default {};
}
