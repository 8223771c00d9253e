/** Backs an installation up, restores it, and holds back what an older copy could do a second time. */
@NullMarked
package dev.payonce.gateway.operations.backup;

import org.jspecify.annotations.NullMarked;
