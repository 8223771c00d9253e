package dev.payonce.sandbox.network;

import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.books.Payout;
import dev.payonce.sandbox.books.Refund;
import dev.payonce.sandbox.books.Standing;
import dev.payonce.sandbox.script.Fault;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a provider says unasked: the credentials it hands out, its codes and its callbacks. */
public interface Dialect {
    /** Also readies the keys that will sign for the account, so that no call waits for one to be made. */
    Map<String, String> credentials(Account account);

    /** The text of the order's QR code, given the address of its cashier page. */
    default String qrCode(Standing trade, String cashierUrl) {
        return cashierUrl;
    }

    /** Where the payer's browser goes after paying, given the address that the merchant named. */
    default String wayBack(Account account, Standing trade, String returnUrl) {
        return returnUrl;
    }

    default boolean announces(Refund.State outcome) {
        return outcome == Refund.State.SUCCEEDED;
    }

    /** A freshly signed callback about the trade, or about this refund of it. */
    Message callback(Account account, Standing trade, @Nullable Refund refund, Fault fault);

    /** How to write a callback about a payout that has ended, if the provider sends one. */
    default Optional<Function<Fault, Message>> callback(Account account, Payout payout) {
        return Optional.empty();
    }

    boolean acknowledges(int status, String body);
}
