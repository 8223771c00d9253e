/** Taking money for merchants, and paying it back or out. */
@NullMarked
package dev.payonce.gateway.acquiring;

import org.jspecify.annotations.NullMarked;
