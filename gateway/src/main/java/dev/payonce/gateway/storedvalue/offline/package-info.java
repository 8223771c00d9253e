/** Pay codes that a phone signs with no network, and the IOUs that tills take for them while they have none either. */
@NullMarked
package dev.payonce.gateway.storedvalue.offline;

import org.jspecify.annotations.NullMarked;
