/** The command line: running a gateway, and looking after its merchants, keys and channels. */
@NullMarked
package dev.payonce.gateway.app.cli;

import org.jspecify.annotations.NullMarked;
