package dev.payonce.gateway.core.api;

import static java.lang.annotation.ElementType.METHOD;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import java.lang.annotation.Retention;
import java.lang.annotation.Target;

/** The operation moves no money, and gives nobody the means to. */
@Target(METHOD)
@Retention(RUNTIME)
public @interface NoApproval {}
