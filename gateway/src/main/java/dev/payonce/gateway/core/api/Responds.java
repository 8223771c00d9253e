package dev.payonce.gateway.core.api;

import static java.lang.annotation.ElementType.METHOD;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import java.lang.annotation.Retention;
import java.lang.annotation.Target;

/**
 * The statuses of an answer, where they are not 200, or 201 for a {@code Created}, or 204 for nothing. The first is the
 * usual one. A {@link Response} can choose another.
 */
@Target(METHOD)
@Retention(RUNTIME)
public @interface Responds {
    int[] value();
}
