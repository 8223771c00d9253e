/** What needs a person. */
@NullMarked
package dev.payonce.gateway.alert;

import org.jspecify.annotations.NullMarked;
