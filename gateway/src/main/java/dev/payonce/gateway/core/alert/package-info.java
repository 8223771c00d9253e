/** What needs a person. */
@NullMarked
package dev.payonce.gateway.core.alert;

import org.jspecify.annotations.NullMarked;
