package dev.payonce.gateway.acquiring.checkout;

import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Names;

/** A way to pay that a button offers. */
public record PaymentOption(Provider provider, Flow flow) {
    /** How a form names it. */
    public String id() {
        return provider.name() + "-" + Names.of(flow);
    }

    /** A phone cannot scan its own screen. Some providers' apps, and our own wallet, open the code's link. */
    boolean opensInPlace(Visitor visitor) {
        return provider.isInHouse() ? visitor.phone() : provider.opensQrLinks() && provider.equals(visitor.wallet());
    }

    public String label(Language language, Visitor visitor) {
        Phrase phrase = switch (flow) {
            case QR -> provider.isInHouse() || opensInPlace(visitor) ? Phrase.PAY_WITH : Phrase.SCAN_WITH;
            case DESKTOP_WEB -> Phrase.ON_WEBSITE;
            case IN_WALLET, MINI_PROGRAM, MOBILE_WEB, APP -> Phrase.PAY_WITH;
        };
        return language.say(phrase, language.wallet(provider));
    }
}
