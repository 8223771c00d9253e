package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import java.time.Instant;

/** A peer, by the merchant's own name for it. */
public record PeerId(MerchantId merchant, String peerNo) {
    static final Provider PROVIDER = Provider.named("peer");

    /** An entry whose provider account is what the peer owes. */
    Entry entry(Entry.Kind kind, String subject, Money amount, Instant now) {
        return new Entry(merchant, subject, kind, Entry.providerAccount(PROVIDER, peerNo), amount, now);
    }

    static PeerId parse(String text) {
        String[] parts = text.split("/", 2);
        return new PeerId(new MerchantId(Long.parseLong(parts[0])), parts[1]);
    }

    @Override
    public String toString() {
        return merchant + "/" + peerNo;
    }
}
