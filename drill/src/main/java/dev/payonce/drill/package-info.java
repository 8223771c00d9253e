/** Drives PayOnce from the outside, as its users do. */
@NullMarked
package dev.payonce.drill;

import org.jspecify.annotations.NullMarked;
