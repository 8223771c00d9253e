/** What the console asks that no other feature answers: running totals, search by number, and a record's ledger entries. */
@NullMarked
package dev.payonce.gateway.operations.console;

import org.jspecify.annotations.NullMarked;
