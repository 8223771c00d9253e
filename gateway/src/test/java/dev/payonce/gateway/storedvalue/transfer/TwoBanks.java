package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.support.BankClient;
import dev.payonce.gateway.support.FaultyLine;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;

/** Two linked banks. Alice at A has 10,000 fen, and Bob at B has none.  */
final class TwoBanks implements AutoCloseable {
    static final long LIMIT = 100_000;

    final Shop shopA;
    final Shop shopB;
    final BankClient a;
    final BankClient b;
    final FaultyLine toB;
    final FaultyLine toA;

    TwoBanks() {
        this(Stage.FIRST, Stage.SECOND);
    }

    TwoBanks(Stage.Node nodeA, Stage.Node nodeB) {
        shopA = new Shop(nodeA);
        shopB = new Shop(nodeB);
        a = BankClient.of(shopA);
        b = BankClient.of(shopB);
        toB = a.lineTo(b, LIMIT);
        toA = b.lineTo(a, LIMIT);
        a.open("alice", 10_000);
        b.open("bob", 0);
    }

    /** Loses the requests of this type, and delivers the rest. */
    void lose(String type) {
        toB.follow(sent -> sent.is(type) ? FaultyLine.Fate.REQUEST_LOST : FaultyLine.Fate.DELIVERED);
    }

    @Override
    public void close() {
        toA.close();
        toB.close();
        shopA.close();
        shopB.close();
    }
}
