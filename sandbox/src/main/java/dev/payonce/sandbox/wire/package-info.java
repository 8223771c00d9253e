/** HTTP as every provider uses it, and the ways it breaks. */
@NullMarked
package dev.payonce.sandbox.wire;

import org.jspecify.annotations.NullMarked;
