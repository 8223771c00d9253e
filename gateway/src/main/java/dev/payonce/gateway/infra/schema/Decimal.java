package dev.payonce.gateway.infra.schema;

import static java.lang.annotation.ElementType.FIELD;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import java.lang.annotation.Retention;
import java.lang.annotation.Target;

/** An exact decimal, written as text. */
@Target(FIELD)
@Retention(RUNTIME)
public @interface Decimal {}
