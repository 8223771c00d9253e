package dev.payonce.gateway.core.api;

import static java.lang.annotation.ElementType.METHOD;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import dev.payonce.gateway.infra.value.Refusal;
import java.lang.annotation.Retention;
import java.lang.annotation.Target;

/** The refusals that are this operation's own. Those of keys, fields, paths, sizes and rates need not be stated. */
@Target(METHOD)
@Retention(RUNTIME)
public @interface Refuses {
    Refusal.Kind[] value();
}
