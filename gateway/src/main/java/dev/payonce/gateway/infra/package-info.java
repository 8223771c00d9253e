/** What is not particular to payments: values, the clock, the database, jobs, HTTP and files. */
@NullMarked
package dev.payonce.gateway.infra;

import org.jspecify.annotations.NullMarked;
