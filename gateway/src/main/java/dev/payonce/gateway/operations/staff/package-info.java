/** The people who use the console: their roles, sign-ins and sessions, and the second pair of eyes on money. */
@NullMarked
package dev.payonce.gateway.operations.staff;

import org.jspecify.annotations.NullMarked;
