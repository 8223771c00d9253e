/** Checks the promises over the stored data. */
@NullMarked
package dev.payonce.gateway.audit;

import org.jspecify.annotations.NullMarked;
