package dev.payonce.gateway.core.api;

import static java.lang.annotation.ElementType.METHOD;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import java.lang.annotation.Retention;
import java.lang.annotation.Target;

/** The media types of the files that an operation answers with. */
@Target(METHOD)
@Retention(RUNTIME)
public @interface Produces {
    String[] value();
}
