/** Puts the areas together as one program: the server, its commands and the demo. */
@NullMarked
package dev.payonce.gateway.app;

import org.jspecify.annotations.NullMarked;
