/** What the gateway measures of itself: Prometheus metrics, and the last hour's figures across all nodes. */
@NullMarked
package dev.payonce.gateway.core.metrics;

import org.jspecify.annotations.NullMarked;
