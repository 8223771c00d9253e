/** The pages that cashiers and payers see, served from the jar. */
@NullMarked
package dev.payonce.gateway.web;

import org.jspecify.annotations.NullMarked;
