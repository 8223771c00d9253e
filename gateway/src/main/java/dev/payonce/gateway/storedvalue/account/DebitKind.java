package dev.payonce.gateway.storedvalue.account;

/** Why money is taken or held, which decides the rules that it must pass. */
public enum DebitKind {
    /** A purchase. It may use bonus and credit, and counts towards the limits. */
    PAYMENT,
    /** Money set aside for a purchase. It is judged as one, but uses no bonus. */
    HOLD,
    /** Money that leaves for somewhere else, as in a transfer. It never uses credit, and has no limit. */
    WITHDRAWAL,
    /** Money on its way back to whoever paid it in. It never uses credit, and may leave a frozen or closed account. */
    RETURN;

    boolean needsStanding() {
        return this != RETURN;
    }

    boolean needsBalance() {
        return !isPurchase();
    }

    boolean isPurchase() {
        return this == PAYMENT || this == HOLD;
    }
}
