/** Writes the Java client's data types. Start at {@link dev.payonce.generator.Generator}. */
@NullMarked
package dev.payonce.generator;

import org.jspecify.annotations.NullMarked;
