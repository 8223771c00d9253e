package dev.payonce.gateway.payment;

import dev.payonce.gateway.database.DatabaseFailure;
import dev.payonce.gateway.database.Vault;
import dev.payonce.gateway.database.Watchers.Watch;
import dev.payonce.gateway.instruction.Ask;
import dev.payonce.gateway.instruction.Evidence;
import dev.payonce.gateway.instruction.Instruction;
import dev.payonce.gateway.instruction.InstructionNo;
import dev.payonce.gateway.instruction.InstructionTable;
import dev.payonce.gateway.instruction.Issuer.Pending;
import dev.payonce.gateway.instruction.Lifecycle;
import dev.payonce.gateway.provider.Channel;
import dev.payonce.gateway.provider.Routing;
import dev.payonce.gateway.store.Stores;
import dev.payonce.gateway.value.Created;
import dev.payonce.gateway.value.MerchantId;
import dev.payonce.gateway.value.PayCode;
import dev.payonce.gateway.value.Refusal;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Takes payments. Every repeat, race and crash ends with at most one charge for an order number. */
public final class Payments {
    private static final int MAX_RACES = 200;

    private final Map<PaymentId, CompletableFuture<Boolean>> starting = new ConcurrentHashMap<>();
    private final PaymentTable table;
    private final PaymentBook book;
    private final Duplicates duplicates;
    private final Watches watches;
    private final Lifecycle<Payment> lifecycle;
    private final Closing closing;
    private final Routing routing;
    private final Stores stores;
    private final Vault vault;
    private final InstantSource clock;

    public Payments(
            PaymentTable table,
            PaymentBook book,
            Duplicates duplicates,
            Watches watches,
            Lifecycle<Payment> lifecycle,
            Closing closing,
            Routing routing,
            Stores stores,
            Vault vault,
            InstantSource clock) {
        this.table = table;
        this.book = book;
        this.duplicates = duplicates;
        this.watches = watches;
        this.lifecycle = lifecycle;
        this.closing = closing;
        this.routing = routing;
        this.stores = stores;
        this.vault = vault;
        this.clock = clock;
    }

    /** Records the payment, sends its attempt and waits for the outcome for as long as the budget allows. */
    public Created<Payment> pay(PayRequest request, Budget budget) {
        budget.verified();
        Ask.Scan scan = request.method() instanceof Method.Scan(PayCode code) ? scan(code) : null;
        try (Watch<Payment> watch = watches.open(request.id())) {
            for (int race = 0; race < MAX_RACES; race++) {
                // The first gate finds a repeat by its number. The second, the unique key, stops a race.
                Payment known = table.find(request.id()).orElse(null);
                if (known != null && Admission.repeats(known, request, scan)) {
                    return new Created<>(answer(watch, known, budget), true);
                }
                Payment payment = known == null ? accept(request) : known.rungUpAs(request.sale());
                Optional<Payment> recorded = startInTurn(payment, request.method(), budget);
                if (recorded.isPresent()) {
                    return new Created<>(answer(watch, recorded.get(), budget), false);
                }
            }
        }
        throw Refusal.shed("Too many callers are changing this payment at once.");
    }

    /** Starts an attempt on exactly this reading of the payment. Empty, with nothing sent, if it has changed since. */
    public Optional<Payment> attempt(Payment known, Method method, Budget budget) {
        budget.verified();
        try (Watch<Payment> watch = watches.open(known.id())) {
            return startInTurn(known, method, budget).map(recorded -> answer(watch, recorded, budget));
        }
    }

    /** Brings the next query about the open attempt forward to now. */
    public void askNow(Payment known) {
        known.openAttempt()
                .ifPresent(attempt -> lifecycle.receive(known, attempt.no(), Evidence.payerReturned(clock.instant())));
    }

    /** The store is checked only here, so a repeat still finds its payment after the store has been disabled. */
    private Payment accept(PayRequest request) {
        Sale.Origin origin = request.sale().origin();
        String store = stores.of(request.id().merchant()).storeOfSale(origin.store(), origin.terminal());
        var placed = new PayRequest(request.id(), request.sale().inStore(store), request.method(), request.expiresAt());
        return Admission.accept(placed, clock.instant());
    }

    /**
     * Twins take turns, so that they use one place in the provider's rate between them, and none is told that nothing
     * was recorded while another charges the payer. Empty if the payment must be read again.
     */
    private Optional<Payment> startInTurn(Payment payment, @Nullable Method method, Budget budget) {
        var turn = new CompletableFuture<Boolean>();
        CompletableFuture<Boolean> twin = starting.putIfAbsent(payment.id(), turn);
        if (twin != null) {
            twin.join();
            return Optional.empty();
        }
        try {
            return start(payment, method, budget);
        } catch (Refusal refusal) {
            if (table.find(payment.id()).map(Payment::version).orElse(0) != payment.version()) {
                return Optional.empty();
            }
            throw refusal;
        } finally {
            starting.remove(payment.id());
            turn.complete(true);
        }
    }

    private Optional<Payment> start(Payment payment, @Nullable Method method, Budget budget) {
        Admission.requireRoom(payment, clock.instant());
        // A checkout that is open already passed this check when it was made.
        if (payment.version() == 0 || payment.status() != Status.ACCEPTED) {
            duplicates.refuseOpenSale(payment);
        }
        Pending<Payment> pending = method == null
                ? book.save(payment, payment, List.of(), clock.instant())
                : book.issue(payment, draft(payment, method, budget));
        if (payment.version() == 0 && payment.sale().checkout() != null) {
            closing.scheduleExpiry(pending.change(), payment);
        }
        try {
            Optional<Payment> recorded =
                    lifecycle.start(pending, method instanceof Method.Scan(PayCode code) ? code : null);
            budget.recorded();
            return recorded;
        } catch (DatabaseFailure e) {
            if (e.violated(InstructionTable.PAY_CODE_KEY) && method instanceof Method.Scan(PayCode code)) {
                throw duplicates.payCodeUsed(payment.id().merchant(), scan(code));
            }
            if (e.violated(PaymentTable.OPEN_SALE_KEY)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private Instruction draft(Payment payment, Method method, Budget budget) {
        Instant now = clock.instant();
        MerchantId merchant = payment.id().merchant();
        Ask ask = switch (method) {
            case Method.Scan(PayCode code) -> scan(code);
            case Method.Order order ->
                new Ask.Order(
                        order.flow(), Admission.orderExpiry(payment.times().expiresAt(), now), order.payer());
        };
        Channel channel = routing.choose(merchant, method.provider(), ask);
        budget.routed();
        return Instruction.draft(
                InstructionNo.forCharge(merchant, now),
                payment.id().orderNo().value(),
                ask,
                payment.sale().amount(),
                channel.route(),
                now,
                channel.timing().firstLook(ask, now));
    }

    /** Waits until there is something to tell the caller: an outcome, or what the payer needs in order to pay. */
    private static Payment answer(Watch<Payment> watch, Payment payment, Budget budget) {
        Predicate<Payment> told = latest -> latest.openAttempt()
                .map(attempt -> !attempt.progress().action().isEmpty())
                .orElse(true);
        return payment.openAttempt()
                .map(attempt -> watch.until(payment, told, budget.leftFor(attempt)))
                .orElse(payment);
    }

    private Ask.Scan scan(PayCode code) {
        return new Ask.Scan(vault.fingerprint(code.digits()));
    }
}
