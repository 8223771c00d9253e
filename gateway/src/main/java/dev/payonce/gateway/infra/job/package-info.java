/** The one job queue, shared by all nodes through PostgreSQL. */
@NullMarked
package dev.payonce.gateway.infra.job;

import org.jspecify.annotations.NullMarked;
