/** Tables as CSV and xlsx files. */
@NullMarked
package dev.payonce.gateway.infra.file;

import org.jspecify.annotations.NullMarked;
