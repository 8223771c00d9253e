/** PostgreSQL access in which concurrent requests share statements and commits. */
@NullMarked
package dev.payonce.gateway.infra.database;

import org.jspecify.annotations.NullMarked;
