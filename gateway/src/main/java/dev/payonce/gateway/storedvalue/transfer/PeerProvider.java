package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Words;

/** Another bank, which takes transfers. */
public final class PeerProvider extends Provider {
    public PeerProvider() {
        super("peer", new Words("Peer bank", "同业"), Kind.PEER_BANK);
    }

    @Override
    protected boolean issued(String payCode) {
        return false;
    }
}
