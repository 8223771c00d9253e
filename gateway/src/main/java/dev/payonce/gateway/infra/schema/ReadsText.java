package dev.payonce.gateway.infra.schema;

import static java.lang.annotation.ElementType.METHOD;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import java.lang.annotation.Retention;
import java.lang.annotation.Target;

/** Marks the static method, of a field's name and its text, by which a request's text becomes this type. */
@Target(METHOD)
@Retention(RUNTIME)
public @interface ReadsText {}
