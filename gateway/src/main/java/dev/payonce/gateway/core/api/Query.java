package dev.payonce.gateway.core.api;

import static java.lang.annotation.ElementType.TYPE;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import java.lang.annotation.Retention;
import java.lang.annotation.Target;

/** Marks a record whose fields are parameters of the query. An operation can take several. */
@Target(TYPE)
@Retention(RUNTIME)
public @interface Query {}
