/** The data folder, and the private PostgreSQL cluster that the gateway runs in it when given no database. */
@NullMarked
package dev.payonce.gateway.infra.postgres;

import org.jspecify.annotations.NullMarked;
