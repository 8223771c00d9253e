/** Stores, their tills and tables, their printed codes, and the feed of what each store was paid. */
@NullMarked
package dev.payonce.gateway.acquiring.store;

import org.jspecify.annotations.NullMarked;
