package dev.payonce.gateway.infra.schema;

import static java.lang.annotation.ElementType.FIELD;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import java.lang.annotation.Retention;
import java.lang.annotation.Target;

/** What a request's field means when it is left out, as a query would spell it. A nullable field stays null. */
@Target(FIELD)
@Retention(RUNTIME)
public @interface Default {
    String value();
}
