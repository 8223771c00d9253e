package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.core.instruction.InstructionKind;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Words;
import dev.payonce.gateway.providers.connector.OwnMovements;
import java.util.List;

/** Another bank, which takes transfers. */
public final class PeerProvider extends Provider implements OwnMovements {
    public PeerProvider() {
        super("peer", new Words("Peer bank", "同业"), Kind.PEER_BANK);
    }

    /** It has the peers' transfers to us as well as our instructions. */
    @Override
    public String movementsView() {
        return "movement";
    }

    @Override
    public List<String> series() {
        return List.of(InstructionNo.INCOMING_SERIES, InstructionKind.TRANSFER.series());
    }
}
