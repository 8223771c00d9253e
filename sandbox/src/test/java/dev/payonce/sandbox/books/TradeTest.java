package dev.payonce.sandbox.books;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.sandbox.store.Store;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;

class TradeTest {
    private static final long TOTAL_FEN = 100;

    enum Move {
        CHARGE,
        FORCE,
        DECLINE,
        ASK,
        CLOSE,
        REVERSE,
        REFUND,
        REFUND_THAT_FAILS
    }

    @Property(seed = "1850", tries = 300)
    void moneyIsTakenAtMostOnceAndNoMoreGoesBackThanWasTaken(@ForAll @Size(max = 12) List<Move> moves)
            throws IOException {
        try (var store = new Store(null)) {
            var books = new Books(store, InstantSource.system());
            Account account = new Accounts(store).enrol(Provider.WECHAT, "a", Account.Mode.KEY);
            var terms = new Terms(Terms.Kind.QR, Reference.of("order1"), TOTAL_FEN, "tea", null, null, null);
            Trade trade = books.open(account, terms, Long.MAX_VALUE).trade();
            long returnedFen = 0;
            for (int i = 0; i < moves.size(); i++) {
                var refund = new Refund.Request(Reference.of("refund" + i), 40, null, null, false);
                switch (moves.get(i)) {
                    case CHARGE -> trade.charge(Funds.OWN, false);
                    case FORCE -> trade.charge(Funds.OWN, true);
                    case DECLINE -> trade.decline(Standing.Decline.BALANCE);
                    case ASK -> trade.askPayer(0);
                    case CLOSE -> trade.close();
                    case REVERSE -> trade.reverse();
                    case REFUND -> books.refund(trade, refund, Refund.State.SUCCEEDED, 0);
                    case REFUND_THAT_FAILS -> books.refund(trade, refund, Refund.State.FAILED, 0);
                }
                Standing now = trade.standing();
                long debits = now.hops().list().stream()
                        .filter(hop -> hop.step() == Hops.Step.DEBIT)
                        .count();
                assertThat(debits).isLessThanOrEqualTo(1);
                assertThat(now.returnedFen()).isBetween(returnedFen, debits * TOTAL_FEN);
                returnedFen = now.returnedFen();
            }
        }
    }
}
