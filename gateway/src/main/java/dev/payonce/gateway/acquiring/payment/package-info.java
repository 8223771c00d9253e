/** The merchant's order, its attempts at a provider, and what follows from their outcomes. */
@NullMarked
package dev.payonce.gateway.acquiring.payment;

import org.jspecify.annotations.NullMarked;
