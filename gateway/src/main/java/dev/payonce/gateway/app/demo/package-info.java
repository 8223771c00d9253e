/** What the demo adds to a gateway: a sandbox beside it, and a merchant enrolled there. */
@NullMarked
package dev.payonce.gateway.app.demo;

import org.jspecify.annotations.NullMarked;
