/** Prices in a foreign currency, paid in yuan: rates, quotes and the entries that convert them. */
@NullMarked
package dev.payonce.gateway.acquiring.fx;

import org.jspecify.annotations.NullMarked;
