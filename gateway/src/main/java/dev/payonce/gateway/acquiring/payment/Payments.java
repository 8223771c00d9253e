package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.acquiring.store.Directory;
import dev.payonce.gateway.acquiring.store.Stores;
import dev.payonce.gateway.core.degradation.QueueTicket;
import dev.payonce.gateway.core.degradation.TimeBudget;
import dev.payonce.gateway.core.instruction.Evidence;
import dev.payonce.gateway.core.instruction.InHouseAnswer;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.InstructionOwner.Pending;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.InstructionTable;
import dev.payonce.gateway.core.instruction.Lifecycle;
import dev.payonce.gateway.core.provider.PayCode;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.DatabaseFailure;
import dev.payonce.gateway.infra.database.OptimisticRetry;
import dev.payonce.gateway.infra.database.StallDetector;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.database.Watchers.Watch;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.LogContext;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.channel.Channel;
import dev.payonce.gateway.providers.channel.Routing;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes payments. Every repeat, race and crash ends with at most one charge for an order number. */
public final class Payments {

    private final Map<PaymentId, CompletableFuture<Boolean>> starting = new ConcurrentHashMap<>();
    private final PaymentTable table;
    private final PaymentBook book;
    private final Duplicates duplicates;
    private final PaymentWatchers watches;
    private final Lifecycle<Payment> lifecycle;
    private final AttemptDispatcher dispatcher;
    private final Closing closing;
    private final Routing routing;
    private final Stores stores;
    private final PaymentExtension extensions;
    private final Vault vault;
    private final InstantSource clock;

    public Payments(
            PaymentTable table,
            PaymentBook book,
            Duplicates duplicates,
            PaymentWatchers watches,
            Lifecycle<Payment> lifecycle,
            AttemptDispatcher dispatcher,
            Closing closing,
            Routing routing,
            Stores stores,
            PaymentExtension extensions,
            Vault vault,
            InstantSource clock) {
        this.table = table;
        this.book = book;
        this.duplicates = duplicates;
        this.watches = watches;
        this.lifecycle = lifecycle;
        this.dispatcher = dispatcher;
        this.closing = closing;
        this.routing = routing;
        this.stores = stores;
        this.extensions = extensions;
        this.vault = vault;
        this.clock = clock;
    }

    /** Whether every extension lets the provider take the sale. */
    public boolean allows(Sale sale, Provider provider) {
        return extensions.allows(sale, provider);
    }

    /** Records the payment, sends its attempt and waits for the outcome for as long as the budget allows. */
    public Created<Payment> pay(PayRequest request, TimeBudget budget) {
        LogContext.aboutOrder(request.id().merchant(), request.id().orderNo());
        if (request.crossesBorder()) {
            budget.crossBorder();
        }
        budget.verified();
        InstructionRequest.Scan scan = request.method() instanceof Method.Scan(PayCode code) ? scan(code) : null;
        try (Watch<Payment> watch = watches.open(request.id())) {
            return OptimisticRetry.untilWon(() -> repeatOrStart(request, scan, watch, budget));
        }
    }

    /** The first gate finds a repeat by its number. The second, the unique key, stops a race. */
    private Optional<Created<Payment>> repeatOrStart(
            PayRequest request, InstructionRequest.@Nullable Scan scan, Watch<Payment> watch, TimeBudget budget) {
        // Most requests are new sales, so both questions go in one round trip.
        Runnable openSale = duplicates.checkForOpenSale(request.id(), request.sale());
        Payment known = table.find(request.id()).orElse(null);
        if (known != null) {
            extensions.requireSame(known.sale(), request.sale());
            if (Admission.repeats(known, request, scan)) {
                return Optional.of(new Created<>(answer(watch, known, budget), true));
            }
        }
        Supplier<Optional<Payment>> start = known == null
                ? () -> start(accept(request), request.method(), openSale, budget)
                : () -> startAgain(known.rungUpAs(request.sale()), request.method(), budget);
        return startInTurn(request.id(), known == null ? 0 : known.version(), watch, start)
                .map(recorded -> new Created<>(answer(watch, recorded, budget), false));
    }

    /** Starts an attempt on exactly this reading of the payment. Empty, with nothing sent, if it has changed since. */
    public Optional<Payment> attempt(Payment known, Method method, TimeBudget budget) {
        LogContext.aboutOrder(known.id().merchant(), known.id().orderNo());
        if (known.sale().isConverted()) {
            budget.crossBorder();
        }
        budget.verified();
        try (Watch<Payment> watch = watches.open(known.id())) {
            return startInTurn(known.id(), known.version(), watch, () -> startAgain(known, method, budget))
                    .map(recorded -> answer(watch, recorded, budget));
        }
    }

    /** How recording a sale after the fact ended. All but the first wrote nothing. */
    public sealed interface Past {
        record Recorded() implements Past {}

        /** The answer was made on a reading that no longer holds. */
        record Stale() implements Past {}

        record NumberTaken() implements Past {}

        record CodeUsed(String byOrderNo) implements Past {}
    }

    /**
     * Records a sale whose goods have already gone, with the in-house answer that pays for it. Nothing that would have
     * turned it away beforehand applies: no limit, no open sale, no store or channel that has since been disabled.
     */
    public Past recordPast(
            PaymentId id,
            Sale sale,
            InstructionRequest.Scan scan,
            Channel wallet,
            Function<Instruction, InHouseAnswer> answer) {
        Instant now = clock.instant();
        Directory places = stores.of(id.merchant());
        String store = places.terminal(sale.origin().terminal())
                .or(() -> places.store(sale.origin().store()))
                .map(place -> place.id().storeNo())
                .orElse(null);
        Payment payment = Payment.accept(id, sale.inStore(store), now, now);
        Instruction draft = draft(payment, scan, wallet, now);
        try {
            if (lifecycle.startInHouse(payment, draft, answer.apply(draft)).isPresent()) {
                return new Past.Recorded();
            }
            return table.find(id).isPresent() ? new Past.NumberTaken() : new Past.Stale();
        } catch (DatabaseFailure e) {
            if (e.violated(InstructionTable.PAY_CODE_KEY)) {
                return new Past.CodeUsed(duplicates.orderOf(id.merchant(), scan));
            }
            throw e;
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
        Instant now = clock.instant();
        Sale sale = extensions.admit(request, request.sale().inStore(store), now);
        Payment payment =
                Admission.accept(new PayRequest(request.id(), sale, request.method(), request.expiresAt()), now);
        return payment.expiring(extensions.expiry(sale, payment.times().expiresAt()));
    }

    /**
     * Twins take turns, so that they use one place in the provider's rate between them, and none is told that nothing
     * was recorded while another charges the payer. Empty if the payment must be read again.
     */
    private Optional<Payment> startInTurn(
            PaymentId id, int version, Watch<Payment> watch, Supplier<Optional<Payment>> start) {
        var turn = new CompletableFuture<Boolean>();
        CompletableFuture<Boolean> twin = starting.putIfAbsent(id, turn);
        if (twin != null) {
            StallDetector.awaitOther(twin);
            return Optional.empty();
        }
        try {
            return start.get();
        } catch (Refusal refusal) {
            // Shedding must stay cheap, so it reads again only if a twin has committed on this node.

            if ((!refusal.isShed() || watch.changedHere())
                    && table.find(id).map(Payment::version).orElse(0) != version) {
                return Optional.empty();
            }
            throw refusal;
        } finally {
            starting.remove(id);
            turn.complete(true);
        }
    }

    private Optional<Payment> startAgain(Payment known, @Nullable Method asked, TimeBudget budget) {
        // A checkout that is open already passed this check when it was made.
        Runnable openSale =
                known.status() == Status.ACCEPTED ? () -> {} : duplicates.checkForOpenSale(known.id(), known.sale());
        return start(known, asked, openSale, budget);
    }

    private Optional<Payment> start(Payment payment, @Nullable Method asked, Runnable openSale, TimeBudget budget) {
        Method method = payment.isHeld() ? null : asked;
        Admission.requireRoom(payment, clock.instant());
        QueueTicket ticket = dispatcher.admit(payment, method);
        try (ticket) {
            openSale.run();
            Optional<Payment> recorded = method == null ? open(payment) : issue(payment, method, ticket, budget);
            budget.recorded(recorded.isPresent() ? ticket : null);
            return recorded;
        } catch (Refusal refusal) {
            dispatcher.refused(payment);
            throw refusal;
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

    /** Records a payment with no attempt: a checkout, or one that is held. */
    private Optional<Payment> open(Payment payment) {
        Pending<Payment> pending = book.save(payment, payment, List.of(), clock.instant());
        closing.scheduleExpiry(pending.change(), payment);
        return lifecycle.start(pending, null);
    }

    private Optional<Payment> issue(Payment payment, Method method, @Nullable QueueTicket ticket, TimeBudget budget) {
        Instruction draft = draft(payment, method, budget);
        PayCode payCode = method instanceof Method.Scan(PayCode code) ? code : null;
        return ticket == null
                ? lifecycle.startInHouse(
                        payment,
                        draft,
                        routing.answer(book.dispatch(payment, draft).with(payCode)))
                : dispatcher.start(payment, draft, payCode, ticket);
    }

    private Instruction draft(Payment payment, Method method, TimeBudget budget) {
        Instant now = clock.instant();
        MerchantId merchant = payment.id().merchant();
        InstructionRequest request = switch (method) {
            case Method.Scan(PayCode code) -> scan(code);
            case Method.Order order ->
                new InstructionRequest.Order(
                        order.flow(), Admission.orderExpiry(payment.times().expiresAt(), now), order.payer());
        };
        Channel channel = method.provider().isInHouse()
                ? routing.inHouse(
                        merchant, method.provider(), payment.sale().due().currency(), request)
                : routing.choose(merchant, method.provider(), request);
        budget.routed();
        return draft(payment, request, channel, now);
    }

    private static Instruction draft(Payment payment, InstructionRequest request, Channel channel, Instant now) {
        return Instruction.draft(
                InstructionNo.forCharge(payment.id().merchant(), now),
                payment.id().orderNo().value(),
                request,
                payment.sale().due(),
                channel.route(),
                now,
                channel.timing().firstAction(request, now));
    }

    /** Waits until there is something to tell the caller: an outcome, or what the payer needs in order to pay. */
    private static Payment answer(Watch<Payment> watch, Payment payment, TimeBudget budget) {

        Predicate<Payment> told = latest -> latest.openAttempt()
                .map(attempt -> !attempt.progress().action().isEmpty())
                .orElse(true);
        return payment.openAttempt()
                .map(attempt -> watch.until(payment, told, budget.leftFor(attempt)))
                .orElse(payment);
    }

    private InstructionRequest.Scan scan(PayCode code) {
        return new InstructionRequest.Scan(code.fingerprint(vault));
    }
}
