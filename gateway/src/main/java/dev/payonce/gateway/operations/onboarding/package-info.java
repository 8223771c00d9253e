/** Adding and renaming merchants. A new name must also reach what the stores keep in memory. */
@NullMarked
package dev.payonce.gateway.operations.onboarding;

import org.jspecify.annotations.NullMarked;
