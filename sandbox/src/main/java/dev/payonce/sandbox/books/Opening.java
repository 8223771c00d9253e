package dev.payonce.sandbox.books;

/** What came of asking for a new trade, and the trade that decided it. */
public record Opening(Result result, Trade trade) {
    public enum Result {
        NEW,
        /** The number was used before, on the same terms. */
        REPEATED,
        /** The number was used before, on other terms. */
        NUMBER_USED,
        /** The pay code was used under another number. */
        CODE_SPENT
    }
}
