/** Money sent out of a provider account: a settlement's, or a merchant's own. */
@NullMarked
package dev.payonce.gateway.acquiring.payout;

import org.jspecify.annotations.NullMarked;
