/** The end of the day: reconciliation, settlement and reports. */
@NullMarked
package dev.payonce.gateway.clearing;

import org.jspecify.annotations.NullMarked;
