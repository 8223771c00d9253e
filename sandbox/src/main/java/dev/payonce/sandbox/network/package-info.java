/** What happens behind any provider's API: payers, banks, the passing of time, and callbacks. */
@NullMarked
package dev.payonce.sandbox.network;

import org.jspecify.annotations.NullMarked;
