package dev.payonce.gateway.infra.schema;

import static java.lang.annotation.ElementType.FIELD;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import jakarta.validation.Constraint;
import jakarta.validation.ConstraintValidator;
import jakarta.validation.ConstraintValidatorContext;
import jakarta.validation.Payload;
import java.lang.annotation.Retention;
import java.lang.annotation.Target;
import org.jspecify.annotations.Nullable;

/** One line of text that is not blank, of at most so many characters. */
@Target(FIELD)
@Retention(RUNTIME)
@Constraint(validatedBy = TextLine.Check.class)
public @interface TextLine {
    int value();

    String message() default "must be 1 to {value} characters, with no control characters or broken Unicode";

    Class<?>[] groups() default {};

    Class<? extends Payload>[] payload() default {};

    final class Check implements ConstraintValidator<TextLine, String> {
        private int maxChars;

        @Override
        public void initialize(TextLine line) {
            maxChars = line.value();
        }

        @Override
        public boolean isValid(@Nullable String text, ConstraintValidatorContext context) {
            return text == null || Text.isLine(text, maxChars);
        }
    }
}
