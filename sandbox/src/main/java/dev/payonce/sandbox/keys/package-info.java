/** Keys and certificates, all made at run time. */
@NullMarked
package dev.payonce.sandbox.keys;

import org.jspecify.annotations.NullMarked;
