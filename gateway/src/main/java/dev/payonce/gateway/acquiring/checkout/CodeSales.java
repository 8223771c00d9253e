package dev.payonce.gateway.acquiring.checkout;

import dev.payonce.gateway.acquiring.payment.PayRequest;
import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.acquiring.payment.PaymentTable;
import dev.payonce.gateway.acquiring.payment.Payments;
import dev.payonce.gateway.acquiring.payment.Sale;
import dev.payonce.gateway.acquiring.store.Place;
import dev.payonce.gateway.acquiring.store.PlaceId;
import dev.payonce.gateway.core.degradation.TimeBudget;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.limit.Rate;
import dev.payonce.gateway.infra.limit.Throttle;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.OrderNo;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.Tokens;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Sales that payers ring up themselves, behind a printed code. A form's token fixes its order number in advance. */
public final class CodeSales {
    public static final int MAX_NOTE_CHARS = 60;
    static final Duration LIFE = Duration.ofMinutes(15);
    private static final int NONCE_CHARS = 20;
    private static final Pattern NOTE = Pattern.compile("[^\\p{Cc}\\p{Cs}]{0," + MAX_NOTE_CHARS + "}");

    private final Throttle<PlaceId> newSales = new Throttle<>(new Rate(60, Duration.ofSeconds(2)));
    private final PaymentTable table;
    private final Payments payments;
    private final Vault vault;
    private final InstantSource clock;

    public CodeSales(PaymentTable table, Payments payments, Vault vault, InstantSource clock) {
        this.table = table;
        this.payments = payments;
        this.vault = vault;
        this.clock = clock;
    }

    String newToken(Place place) {
        return token(place, Tokens.random(NONCE_CHARS));
    }

    /** The payment that this token stands for, made or not. Empty unless it was issued for this place's code. */
    Optional<PaymentId> paymentOf(Place place, String token) {
        String nonce = token.substring(0, Math.min(NONCE_CHARS, token.length()));
        String mac = token.substring(nonce.length());
        Supplier<PaymentId> id = () -> new PaymentId(place.id().merchant(), new OrderNo("code-" + nonce));
        return Vault.same(token(place, nonce), token)
                ? Optional.of(id.get())
                : vault.retiredMac(formName(place, nonce), mac)
                        .filter(at -> KeyOverlap.covers(table, id.get(), at, clock.instant()))
                        .map(_ -> id.get());
    }

    Optional<Payment> find(PaymentId id) {
        return table.find(id);
    }

    static boolean isNote(String text) {
        return NOTE.matcher(text).matches();
    }

    /** Makes the payment, unless this code has made too many lately. */
    Optional<Payment> ringUp(PaymentId id, Place place, String subject, Money amount, String note) {
        Instant now = clock.instant();
        if (!newSales.tryTake(place.id())) {
            return Optional.empty();
        }
        // Two diners at one table may well pay the same amount.
        var origin = new Sale.Origin(place.id().storeNo(), place.id().terminalNo(), null, /* anotherSale= */ true);
        String metadata = note.isEmpty() ? null : Json.write(Map.of("note", note));
        var sale = new Sale(amount, subject, origin, metadata, new Sale.Checkout(null));
        try {
            return Optional.of(payments.pay(new PayRequest(id, sale, null, now.plus(LIFE)), new TimeBudget(clock))
                    .resource());
        } catch (Refusal refusal) {
            // The same form, sent at the same moment with another amount, got there first.
            return Optional.of(table.find(id).orElseThrow(() -> refusal));
        }
    }

    private String token(Place place, String nonce) {
        return nonce + vault.mac(formName(place, nonce));
    }

    private static String formName(Place place, String nonce) {
        return "code form " + place.code() + " " + nonce;
    }
}
