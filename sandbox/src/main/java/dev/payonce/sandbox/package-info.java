/** The providers' side of the wire, sharing no protocol code with the gateway's connectors. */
@NullMarked
package dev.payonce.sandbox;

import org.jspecify.annotations.NullMarked;
