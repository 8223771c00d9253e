/** What a cross-border payer is checked for before any money moves: country, limits and name. */
@NullMarked
package dev.payonce.gateway.acquiring.compliance;

import org.jspecify.annotations.NullMarked;
