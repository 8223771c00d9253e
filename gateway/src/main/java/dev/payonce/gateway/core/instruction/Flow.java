package dev.payonce.gateway.core.instruction;

/** How the payer reaches an order that was opened at the provider. */
public enum Flow {
    /** By scanning the merchant's QR code. */
    QR,
    /** From a page inside the wallet's own browser. */
    IN_WALLET,
    MINI_PROGRAM,
    /** From a phone's browser, which hands over to the wallet. */
    MOBILE_WEB,
    DESKTOP_WEB,
    /** From the merchant's app, through the provider's mobile SDK. */
    APP
}
