/** The double-entry, append-only ledger. */
@NullMarked
package dev.payonce.gateway.ledger;

import org.jspecify.annotations.NullMarked;
