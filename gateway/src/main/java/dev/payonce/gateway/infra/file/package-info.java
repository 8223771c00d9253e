/** Writes tables as CSV and xlsx files, and reads them in constant memory, also from gzip and zip files. */
@NullMarked
package dev.payonce.gateway.infra.file;

import org.jspecify.annotations.NullMarked;
