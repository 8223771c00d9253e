package dev.payonce.gateway.infra.schema;

import static java.lang.annotation.ElementType.FIELD;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import java.lang.annotation.Retention;
import java.lang.annotation.Target;

/** The only values of a text field, or the part of an enum that the field can hold. */
@Target(FIELD)
@Retention(RUNTIME)
public @interface Values {
    String[] value();
}
