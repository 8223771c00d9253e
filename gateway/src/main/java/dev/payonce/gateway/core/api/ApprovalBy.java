package dev.payonce.gateway.core.api;

import static java.lang.annotation.ElementType.METHOD;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import java.lang.annotation.Retention;
import java.lang.annotation.Target;

/**
 * Names the method, in the same class, that gives the {@link ApprovalNeed} of a user's request. It takes any of the
 * operation's parameters. Every operation that a user can write with has either this or {@link NoApproval}.
 */
@Target(METHOD)
@Retention(RUNTIME)
public @interface ApprovalBy {
    String value();
}
