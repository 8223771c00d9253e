package dev.payonce.gateway.core.api;

import static java.lang.annotation.ElementType.TYPE;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import java.lang.annotation.Retention;
import java.lang.annotation.Target;

/** The heading under which the reference lists this class's operations. The class's Javadoc stands below it. */
@Target(TYPE)
@Retention(RUNTIME)
public @interface Tag {
    String value();
}
