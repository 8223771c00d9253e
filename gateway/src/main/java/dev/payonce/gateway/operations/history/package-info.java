/** Prunes what is kept only for looking into recent trouble. */
@NullMarked
package dev.payonce.gateway.operations.history;

import org.jspecify.annotations.NullMarked;
