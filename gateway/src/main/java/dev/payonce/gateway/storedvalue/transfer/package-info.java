/** Transfers between accounts, on this installation or with another bank, and both sides of the protocol for that. */
@NullMarked
package dev.payonce.gateway.storedvalue.transfer;

import org.jspecify.annotations.NullMarked;
