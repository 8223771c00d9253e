/** Reading requests and sending pages, whatever they are about. */
@NullMarked
package dev.payonce.gateway.infra.http;

import org.jspecify.annotations.NullMarked;
