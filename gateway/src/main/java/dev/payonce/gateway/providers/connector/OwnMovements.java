package dev.payonce.gateway.providers.connector;

import java.util.List;

/** A provider whose bills have rows for other things than our charges, refunds and returns. */
public interface OwnMovements {
    /** The view that lists everything that its bills can have a row for, with the columns of an instruction. */
    String movementsView();

    /** The first letters of those movements' numbers. */
    List<String> series();
}
