package dev.payonce.gateway.infra.schema;

import static java.lang.annotation.ElementType.TYPE;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import java.lang.annotation.Retention;
import java.lang.annotation.Target;

/**
 * Names a type in the API's description. Without this, a record has its own name less {@code View}, and an enum is
 * spelled out wherever it is used.
 */
@Target(TYPE)
@Retention(RUNTIME)
public @interface SchemaName {
    /** Empty to spell a record out wherever it is used. */
    String value();

    /** The name of a list of these, if that is not the type's own name with {@code Page}. */
    String page() default "";
}
