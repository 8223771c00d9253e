package dev.payonce.gateway.storedvalue.offline;

/** Why an IOU became no payment. The goods have gone, so each is the merchant's loss. */
public enum Rejection {
    /** No device of this merchant's signed it. */
    PAY_CODE_UNKNOWN,
    /** Another order had the code first. */
    PAY_CODE_USED,
    /** The code's time is too far from the sale's. */
    PAY_CODE_EXPIRED,
    CURRENCY_MISMATCH,
    PAYMENT_LIMIT_EXCEEDED,
    DEVICE_REVOKED,
    DEVICE_EXPIRED,
    /** It came so long after the certificate ended that the holder can no longer be expected to check it. */
    TOO_LATE,
    /** Another payment or IOU has its number. */
    ORDER_NO_TAKEN
}
