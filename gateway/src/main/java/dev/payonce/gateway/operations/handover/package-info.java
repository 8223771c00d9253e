/** What one shift hands to the next, and the signature of whoever takes over. */
@NullMarked
package dev.payonce.gateway.operations.handover;

import org.jspecify.annotations.NullMarked;
