/** Tenants, and the keys that they call with. */
@NullMarked
package dev.payonce.gateway.merchant;

import org.jspecify.annotations.NullMarked;
