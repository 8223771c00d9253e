/** Money that a merchant keeps for its customers: accounts, the wallet, offline codes and transfers. */
@NullMarked
package dev.payonce.gateway.storedvalue;

import org.jspecify.annotations.NullMarked;
