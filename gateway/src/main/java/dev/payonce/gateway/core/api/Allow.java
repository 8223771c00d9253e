package dev.payonce.gateway.core.api;

import static java.lang.annotation.ElementType.METHOD;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import java.lang.annotation.Retention;
import java.lang.annotation.Target;

/** The scopes of which a caller needs one. With none, anyone may call. */
@Target(METHOD)
@Retention(RUNTIME)
public @interface Allow {
    Scope[] value();
}
