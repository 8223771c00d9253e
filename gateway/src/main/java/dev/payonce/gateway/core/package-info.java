/** What every movement of money needs: merchants and keys, instructions, the ledger, webhooks, alerts and rules. */
@NullMarked
package dev.payonce.gateway.core;

import org.jspecify.annotations.NullMarked;
