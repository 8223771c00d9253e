/** Wires the features into one running gateway. */
@NullMarked
package dev.payonce.gateway;

import org.jspecify.annotations.NullMarked;
