package dev.payonce.sandbox.bills;

import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.books.Books;
import dev.payonce.sandbox.books.Payouts;
import dev.payonce.sandbox.store.Store;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Every account's closed days. Days close in order, each movement is in exactly one, and a day is in the journal before
 * anyone can see it.
 */
public final class Days {
    private record Choice(String payee, Day.Layout layout) {}

    private record History(NavigableMap<LocalDate, Day> days, Map<Movement.Key, Movement> billed) {
        LocalDate firstOpen() {
            return days.isEmpty() ? LocalDate.EPOCH : days.lastKey().plusDays(1);
        }

        void add(Day day) {
            days.put(day.date(), day);
            day.movements().forEach(movement -> billed.put(movement.key(), movement));
        }
    }

    private final Books books;
    private final Payouts payouts;
    private final InstantSource clock;
    private final Map<String, History> histories = new HashMap<>();
    private final Map<String, Day.Layout> layouts = new HashMap<>();
    private final Consumer<Day> dayJournal;
    private final Consumer<Choice> layoutJournal;

    public Days(Store store, Books books, Payouts payouts, InstantSource clock) throws IOException {
        this.books = books;
        this.payouts = payouts;
        this.clock = clock;
        dayJournal =
                store.journal("days", Day.class, day -> history(day.payee()).add(day));
        layoutJournal = store.journal("layouts", Choice.class, choice -> layouts.put(choice.payee(), choice.layout()));
    }

    public synchronized void choose(Account account, Day.Layout layout) {
        layoutJournal.accept(new Choice(account.payee(), layout));
        layouts.put(account.payee(), layout);
    }

    /** The date that would close next: today, unless today has been ended early. */
    public synchronized LocalDate current(Account account) {
        return notBeforeOpen(account, account.provider().businessDate(clock.instant()));
    }

    /** Closes the current day with everything not yet billed. A refused plant leaves the day open. */
    public synchronized Day end(Account account, List<Plant> plants) {
        return close(account, current(account), unbilled(account), plants);
    }

    /** The day, or nothing while it is open or to come. One that has passed closes when it is first asked for. */
    public synchronized Optional<Day> closed(Account account, LocalDate date) {
        if (!date.isBefore(current(account))) {
            return Optional.empty();
        }
        History history = history(account.payee());
        if (!date.isBefore(history.firstOpen())) {
            NavigableMap<LocalDate, List<Movement>> due = unbilled(account).stream()
                    .collect(Collectors.groupingBy(
                            movement -> notBeforeOpen(
                                    account, account.provider().businessDate(Instant.ofEpochMilli(movement.atMs()))),
                            TreeMap::new,
                            Collectors.toList()));
            due.putIfAbsent(date, List.of());
            due.headMap(date, true).forEach((passed, movements) -> close(account, passed, movements, List.of()));
        }
        return Optional.of(history.days()
                .getOrDefault(
                        date,
                        new Day(account.payee(), date, 0, Day.Layout.CURRENT, 0, List.of(), Set.of(), List.of())));
    }

    /** All that has ever moved, billed or not. */
    public synchronized List<Movement> movements(Account account) {
        return Stream.concat(history(account.payee()).billed().values().stream(), unbilled(account).stream())
                .toList();
    }

    private Day close(Account account, LocalDate date, List<Movement> movements, List<Plant> plants) {
        History history = history(account.payee());
        long openingFen = history.days().isEmpty()
                ? 0
                : history.days().lastEntry().getValue().closingFen();
        Day day = new Draft(account, books, movements, plants, clock.millis())
                .close(date, layouts.getOrDefault(account.payee(), Day.Layout.CURRENT), openingFen);
        dayJournal.accept(day);
        history.add(day);
        return day;
    }

    private List<Movement> unbilled(Account account) {
        Map<Movement.Key, Movement> billed = history(account.payee()).billed();
        return Stream.concat(
                        books.all(account).flatMap(trade -> Movements.unbilled(trade.standing(), billed).stream()),
                        payouts.all().stream()
                                .filter(payout -> payout.payee().equals(account.payee()))
                                .flatMap(Movements::of)
                                .filter(movement -> !billed.containsKey(movement.key())))
                .sorted(Comparator.comparingLong(Movement::atMs))
                .toList();
    }

    private LocalDate notBeforeOpen(Account account, LocalDate date) {
        return Collections.max(List.of(date, history(account.payee()).firstOpen()));
    }

    private History history(String payee) {
        return histories.computeIfAbsent(payee, _ -> new History(new TreeMap<>(), new HashMap<>()));
    }
}
