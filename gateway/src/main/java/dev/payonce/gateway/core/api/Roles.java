package dev.payonce.gateway.core.api;

import static java.lang.annotation.ElementType.METHOD;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import java.lang.annotation.Retention;
import java.lang.annotation.Target;

/**
 * For an operation with the admin scope: the roles that may call it, besides admins. An empty list leaves it to keys
 * alone. Without this, all of the installation's staff may read, and only admins may write.
 */
@Target(METHOD)
@Retention(RUNTIME)
public @interface Roles {
    Role[] value();
}
