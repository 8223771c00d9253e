/** What a provider must do, and one folder for each provider. */
@NullMarked
package dev.payonce.gateway.providers;

import org.jspecify.annotations.NullMarked;
