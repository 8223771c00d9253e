/** Stored-value accounts with a credit line behind the balance: their top-ups, holds and statements. */
@NullMarked
package dev.payonce.gateway.storedvalue.account;

import org.jspecify.annotations.NullMarked;
