package dev.payonce.gateway.infra.schema;

import static java.lang.annotation.ElementType.FIELD;
import static java.lang.annotation.ElementType.TYPE;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import dev.payonce.gateway.infra.value.NamedField;
import java.lang.annotation.Retention;
import java.lang.annotation.Target;

/**
 * Lets a feature add optional fields to a record of a feature below it. On a record, it adds that record's fields to a
 * request, where {@link MoreFields} reads them. On a {@link NamedField} constant, it adds that field to an answer.
 */
@Target({TYPE, FIELD})
@Retention(RUNTIME)
public @interface AddsTo {
    Class<?> value();
}
