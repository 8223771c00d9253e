package dev.payonce.gateway.infra.schema;

import static java.lang.annotation.ElementType.FIELD;
import static java.lang.annotation.ElementType.PARAMETER;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import java.lang.annotation.Retention;
import java.lang.annotation.Target;

/** For a field whose JSON is another type's, such as a currency that is held as text. Its constraints are not described. */
@Target({FIELD, PARAMETER})
@Retention(RUNTIME)
public @interface DescribedAs {
    Class<?> value();
}
