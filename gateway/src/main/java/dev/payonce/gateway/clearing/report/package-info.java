/** What finance staff read: statements, the daily report and the ledger, as pages of JSON, CSV and xlsx. */
@NullMarked
package dev.payonce.gateway.clearing.report;

import org.jspecify.annotations.NullMarked;
