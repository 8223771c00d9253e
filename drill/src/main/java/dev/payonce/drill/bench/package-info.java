/** Times each operation through the public API, then checks that the work was right. */
@NullMarked
package dev.payonce.drill.bench;

import org.jspecify.annotations.NullMarked;
