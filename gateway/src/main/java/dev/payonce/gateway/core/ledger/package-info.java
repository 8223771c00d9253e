/** The double-entry, append-only ledger. */
@NullMarked
package dev.payonce.gateway.core.ledger;

import org.jspecify.annotations.NullMarked;
