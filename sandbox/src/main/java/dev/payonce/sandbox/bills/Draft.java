package dev.payonce.sandbox.bills;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.sandbox.bills.Movement.Kind;
import dev.payonce.sandbox.bills.Movement.Sale;
import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.books.Books;
import dev.payonce.sandbox.books.Funds;
import dev.payonce.sandbox.books.Order;
import dev.payonce.sandbox.books.Provider;
import dev.payonce.sandbox.books.Reference;
import dev.payonce.sandbox.books.Refund;
import dev.payonce.sandbox.books.Standing;
import dev.payonce.sandbox.books.Terms;
import dev.payonce.sandbox.books.Trade;
import dev.payonce.sandbox.keys.Crypto;
import dev.payonce.sandbox.wire.Problem;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A day about to close, into which differences can still be planted. */
final class Draft {
    private static final long OTHER_FEN = 1000;
    private static final long SURCHARGE_FEN = 10;
    private static final long ADJUSTMENT_FEN = -100;

    /** Ids from here on belong to no trade in the books. */
    private static final int FIRST_FOREIGN_ID = 500_000_000;

    private final Account account;
    private final Books books;
    private final long nowMs;
    private final List<Movement> movements;
    private final Set<Movement> omitted = new HashSet<>();
    private final List<Movement> added = new ArrayList<>();

    /** Throws a {@link Problem} if a plant names nothing that it could act on. */
    Draft(Account account, Books books, List<Movement> unbilled, List<Plant> plants, long nowMs) {
        this.nowMs = nowMs;
        this.account = account;
        this.books = books;
        movements = new ArrayList<>(unbilled);
        List<Plant> ordered =
                plants.stream().sorted(Comparator.comparing(Plant::kind)).toList();
        ordered.stream().filter(plant -> plant.kind().movesMoney()).forEach(this::plant);
        if (account.provider() == Provider.UNIONPAY) {
            omitReversedPayments();
        }
        ordered.stream().filter(plant -> !plant.kind().movesMoney()).forEach(this::plant);
    }

    Day close(LocalDate date, Day.Layout layout, long openingFen) {
        return new Day(
                account.payee(),
                date,
                nowMs,
                layout,
                openingFen,
                List.copyOf(movements),
                Set.copyOf(omitted),
                List.copyOf(added));
    }

    private void plant(Plant plant) {
        switch (plant.kind()) {
            case THEIRS_ONLY ->
                movements.add(Movement.payment(Kind.OTHER, foreignSale(plant.number(), plant.amountOr(OTHER_FEN))));
            case NEXT_DAY -> {
                Movement held = row(plant);
                movements.removeIf(each -> each.equals(held)
                        || (held.kind().sells() && held.original().equals(each.sale())));
            }
            case FEE -> {
                Movement row = row(plant);
                long feeFen = plant.amountOr(Math.abs(row.feeFen()) + SURCHARGE_FEN);
                movements.set(
                        movements.indexOf(row),
                        row.with(row.amountFen(), row.kind().sells() ? feeFen : -feeFen));
            }
            case ADJUSTMENT -> movements.add(adjustment(plant));
            case STATE -> misstate(plant);
            case AMOUNT -> {
                Movement row = row(plant);
                omit(row);
                added.add(row.with(plant.amountOr(row.amountFen() + 1), row.feeFen()));
            }
            case DUPLICATE -> added.add(row(plant));
            case MISSING -> omit(row(plant));
        }
    }

    private void omit(Movement row) {
        if (!added.remove(row)) {
            omitted.add(row);
        }
    }

    private void omitReversedPayments() {
        movements.stream()
                .filter(movement -> movement.kind() == Kind.PAYMENT || movement.kind() == Kind.REVERSAL)
                .collect(Collectors.groupingBy(
                        movement -> movement.original().order().id()))
                .values()
                .stream()
                .filter(pair -> pair.size() == 2)
                .forEach(omitted::addAll);
    }

    private void misstate(Plant plant) {
        Movement payment = moved(Kind.PAYMENT, plant).orElse(null);
        if (payment == null) {
            added.add(trade(plant)
                    .filter(trade -> !trade.charged())
                    .map(trade -> Movement.payment(Kind.PAYMENT, Sale.of(trade)))
                    .or(() -> failedRefund(plant))
                    .orElseThrow(() -> Problem.unknown(
                            "no unbilled payment, unpaid trade or failed refund has the number " + plant.number())));
            return;
        }
        moved(Kind.REVERSAL, plant)
                .ifPresentOrElse(
                        reversal -> {
                            omitted.remove(payment);
                            omitted.add(reversal);
                        },
                        () -> added.add(payment.reversal(nowMs)));
    }

    private Optional<Movement> failedRefund(Plant plant) {
        return books.all(account)
                .map(Trade::standing)
                .flatMap(trade -> trade.refunds().stream()
                        .filter(refund -> refund.state() == Refund.State.FAILED
                                && refund.number().equals(plant.number()))
                        .map(refund -> Movement.refund(
                                Kind.REFUND,
                                Sale.of(trade),
                                refund.in(Refund.State.SUCCEEDED),
                                refund.acceptedAtMs(),
                                0,
                                -Sale.of(trade).feeOn(refund.amountFen()))))
                .findFirst();
    }

    private Movement adjustment(Plant plant) {
        Sale sale = plant.number() == null
                ? foreignSale(null, OTHER_FEN)
                : trade(plant)
                        .filter(Standing::charged)
                        .map(Sale::of)
                        .orElseThrow(() -> Problem.unknown("no payment has the number " + plant.number()));
        return new Movement(
                Kind.ADJUSTMENT,
                sale.order().terms().number(),
                Crypto.digits(Crypto.nonce(32), 21),
                nowMs,
                plant.amountOr(ADJUSTMENT_FEN),
                0,
                0,
                0,
                sale,
                null);
    }

    private Sale foreignSale(@Nullable String number, long amountFen) {

        int id = FIRST_FOREIGN_ID + ThreadLocalRandom.current().nextInt(FIRST_FOREIGN_ID);
        var terms = new Terms(
                Terms.Kind.QR,
                Reference.of(requireNonNullElse(number, "OTHER" + id)),
                amountFen,
                "其他系统",
                null,
                null,
                null);
        return new Sale(new Order(id, account.provider(), account.payee(), terms, nowMs, nowMs), Funds.OWN, nowMs);
    }

    private Optional<Standing> trade(Plant plant) {
        return books.byNumber(requireNonNull(plant.number())).stream()
                .filter(trade -> trade.order().payee().equals(account.payee()))
                .map(Trade::standing)
                .findFirst();
    }

    private Optional<Movement> moved(Kind kind, Plant plant) {
        return movements.stream()
                .filter(movement -> movement.kind() == kind && movement.number().equals(plant.number()))
                .findFirst();
    }

    /** The payment or refund that the plant names, as the bill shows it so far. */
    private Movement row(Plant plant) {
        return Stream.concat(movements.stream(), added.stream())
                .filter(row -> (row.kind().sells() || row.kind() == Kind.REFUND)
                        && row.number().equals(plant.number())
                        && !omitted.contains(row))
                .findFirst()
                .orElseThrow(() -> Problem.unknown("this bill has no payment or refund numbered " + plant.number()));
    }
}
