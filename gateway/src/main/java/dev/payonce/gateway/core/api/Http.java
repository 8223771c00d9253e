package dev.payonce.gateway.core.api;

import static java.lang.annotation.ElementType.METHOD;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import java.lang.annotation.Retention;
import java.lang.annotation.Target;

/**
 * Declares an operation, as in {@code POST /v1/refunds}. The method's name is its id, and its Javadoc is its summary and
 * description. The method's parameters say what it takes:
 *
 * <ul>
 *   <li>one whose name stands in the path is that part of the path;
 *   <li>a record is the JSON body, or with {@link Query} a part of the query;
 *   <li>{@code MerchantId} is the caller's merchant, and {@link Call} tells more about the caller;
 *   <li>{@link Author} is who changes a rule, and adds the fields of {@link RuleChange} to the body;
 *   <li>{@link Upload} makes the body a file, and {@code MoreFields} leaves room for other features' fields;
 *   <li>{@code TimeBudget} is the time that the request has left.
 * </ul>
 *
 * It returns a record, a {@code Page}, a {@code Created}, a {@code Download}, a {@link Response} or nothing.
 */
@Target(METHOD)
@Retention(RUNTIME)
public @interface Http {
    String value();
}
