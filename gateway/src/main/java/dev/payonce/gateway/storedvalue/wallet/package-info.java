/** The merchant's stored-value accounts as one more provider: pay codes, charges, the daily bill and payers' links. */
@NullMarked
package dev.payonce.gateway.storedvalue.wallet;

import org.jspecify.annotations.NullMarked;
