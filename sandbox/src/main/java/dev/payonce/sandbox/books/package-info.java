/** The providers' own records: accounts, trades and refunds, in terms that fit all three. */
@NullMarked
package dev.payonce.sandbox.books;

import org.jspecify.annotations.NullMarked;
