/** Holds our records against the providers' daily bills, and keeps the queue of what differs. */
@NullMarked
package dev.payonce.gateway.clearing.reconciliation;

import org.jspecify.annotations.NullMarked;
