package dev.payonce.gateway.storedvalue.transfer;

/** A position against its limit. What is under way in one direction never makes room in the other: it may fail. */
record Exposure(Position position, long limit) {
    long roomToSend() {
        return limit - (position.outgoing() - position.owed());
    }

    long roomToReceive() {
        return limit - (position.owed() + position.incoming());
    }
}
