/** What a provider's connector implements, and what it is given. Nothing here knows the database. */
@NullMarked
package dev.payonce.gateway.providers.connector;

import org.jspecify.annotations.NullMarked;
