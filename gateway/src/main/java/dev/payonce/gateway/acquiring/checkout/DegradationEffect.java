package dev.payonce.gateway.acquiring.checkout;

import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.Status;
import dev.payonce.gateway.core.degradation.AdmissionControl;
import dev.payonce.gateway.core.degradation.Level;
import dev.payonce.gateway.core.degradation.QueuePosition;
import dev.payonce.gateway.infra.value.Refusal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the degradation level means for one payer.
 *
 * @param place where the payer's attempt stands in the queue, if it is in it
 */
public record DegradationEffect(Phrase phrase, @Nullable QueuePosition place) {
    /** Empty when there is nothing to explain. {@code waysPaused} is whether a way that the shop takes is not offered. */
    static Optional<DegradationEffect> of(
            AdmissionControl admissionControl, Payment payment, boolean waysPaused, @Nullable QueuePosition place) {
        if (place != null) {
            return Optional.of(new DegradationEffect(Phrase.IN_QUEUE, place));
        }
        Level level = admissionControl.level();
        if (level == Level.NORMAL
                || payment.status() != Status.ACCEPTED
                || payment.openAttempt().isPresent()) {
            return Optional.empty();
        }
        Phrase phrase;
        if (level == Level.CLOSED) {
            phrase = Phrase.PAUSED;
        } else if (!admissionControl.takes(
                payment.id().merchant(), payment.sale().due())) {
            phrase = Phrase.LARGE_PAUSED;
        } else if (waysPaused) {
            phrase = Phrase.WAYS_PAUSED;
        } else {
            phrase = level == Level.QUEUE ? Phrase.SHORT_WAIT : Phrase.PROMOTIONS_PAUSED;
        }
        return Optional.of(new DegradationEffect(phrase, null));
    }

    /** What to tell a payer whose form was turned away. */
    static Phrase explain(Refusal shed) {
        return switch (shed.code()) {
            case AdmissionControl.CLOSED -> Phrase.PAUSED;
            case AdmissionControl.LARGE -> Phrase.LARGE_PAUSED;
            default -> Phrase.TOO_MANY;
        };
    }

    public boolean explainsNoWays() {
        return phrase != Phrase.PROMOTIONS_PAUSED && phrase != Phrase.SHORT_WAIT;
    }

    public String say(Language in) {
        return place == null
                ? in.say(phrase)
                : in.say(phrase, place.place(), Math.ceilDiv(place.expectedWaitMs(), 1000));
    }
}
