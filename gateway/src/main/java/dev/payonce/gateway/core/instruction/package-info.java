/** The one lifecycle of everything that asks an outside party to move money: record, send, evidence, decide, commit. */
@NullMarked
package dev.payonce.gateway.core.instruction;

import org.jspecify.annotations.NullMarked;
