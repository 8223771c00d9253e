package dev.payonce.gateway.infra.schema;

import static java.lang.annotation.ElementType.FIELD;
import static java.lang.annotation.ElementType.TYPE;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import java.lang.annotation.Retention;
import java.lang.annotation.Target;

/**
 * JSON Schema keywords that no other annotation gives, as an object in which single quotes stand for double ones. A null
 * takes a keyword away.
 */
@Target({FIELD, TYPE})
@Retention(RUNTIME)
public @interface Keywords {
    String value();
}
