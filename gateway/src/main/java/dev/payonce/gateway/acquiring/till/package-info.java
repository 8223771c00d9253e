/** The cashier's page. */
@NullMarked
package dev.payonce.gateway.acquiring.till;

import org.jspecify.annotations.NullMarked;
