package dev.payonce.gateway.infra.schema;

import static java.lang.annotation.ElementType.FIELD;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import java.lang.annotation.Retention;
import java.lang.annotation.Target;

/** A field that the generated client keeps out of logs. */
@Target(FIELD)
@Retention(RUNTIME)
public @interface Secret {}
