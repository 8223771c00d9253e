package dev.payonce.gateway.app.demo;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.storedvalue.account.Account;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.Adjustment;
import dev.payonce.gateway.storedvalue.transfer.Peer;
import dev.payonce.gateway.storedvalue.transfer.PeerId;
import dev.payonce.gateway.storedvalue.transfer.PeerView;

/**
 * One of the demo's two banks.
 *
 * @param name what the other bank calls it
 * @param holder its one ready account
 */
public record DemoBank(Areas areas, MerchantId merchant, String name, String holder) {
    private static final Author AUTHOR = Author.of("demo", "Linking the demo's two banks.");
    private static final long OPENING_FEN = 100_000;
    private static final long EXPOSURE_LIMIT_FEN = 10_000_000;

    /** Doing it again brings the other's address and key up to date, and leaves the limit and the balance alone. */
    public void linkTo(DemoBank other) {
        PeerView ours = peerFor(other);
        PeerView theirs = other.peerFor(this);
        boolean fresh = ours.url() == null;
        areas.storedValue.bank.peers.link(
                AUTHOR,
                new PeerId(merchant, other.name),
                new Peer.Link(
                        theirs.ourUrl(),
                        theirs.ourPublicKey(),
                        fresh ? EXPOSURE_LIMIT_FEN : ours.exposureLimit(),
                        fresh || ours.enabled()));

        var account = new AccountId(merchant, holder);
        if (areas.storedValue.accountTable.find(account).isEmpty()) {
            areas.storedValue.accounts.open(account, Money.CNY, new Account.Limits(0, null, null));
            areas.storedValue.adjustments.make(
                    new Adjustment.Request(Adjustment.Kind.TOP_UP, "opening-" + holder, account, OPENING_FEN, 0, null));
        }
    }

    private PeerView peerFor(DemoBank other) {
        return areas.storedValue
                .bank
                .peers
                .add(new PeerId(merchant, other.name), Money.CNY)
                .resource();
    }
}
