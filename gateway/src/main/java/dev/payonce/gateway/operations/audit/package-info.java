/** Checks the promises over the stored data. */
@NullMarked
package dev.payonce.gateway.operations.audit;

import org.jspecify.annotations.NullMarked;
