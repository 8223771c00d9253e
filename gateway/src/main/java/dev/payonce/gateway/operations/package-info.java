/** What people need to run the gateway: users, approvals, the console, handovers, backups and the audit. */
@NullMarked
package dev.payonce.gateway.operations;

import org.jspecify.annotations.NullMarked;
