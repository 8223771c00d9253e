/** Tenants, and the keys that they call with. */
@NullMarked
package dev.payonce.gateway.core.merchant;

import org.jspecify.annotations.NullMarked;
