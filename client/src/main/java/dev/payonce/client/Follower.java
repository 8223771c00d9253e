package dev.payonce.client;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** Starts, follows and stops one kind of thing that ends later: payments, refunds, payouts or transfers. */
record Follower<T>(
        Api api, String collection, Class<T> type, Function<T, Outcome<T>> judge, Function<T, String> numberOf) {
    private static final Duration LONGEST_HOLD = Duration.ofSeconds(25);
    private static final Duration PAUSE = Duration.ofMillis(250);

    Outcome<T> create(Fields<?> request) {
        return create(request, Patience.of(api.patience()));
    }

    Outcome<T> createAndAwait(Fields<?> request, Duration total) {
        Patience patience = Patience.of(total);
        // Without an answer it cannot be looked up: the order could show an older attempt's failure.
        return follow(create(request, patience), patience);
    }

    Outcome<T> await(String number, Duration total) {
        Patience patience = Patience.of(total);
        return follow(poll(number, patience), patience);
    }

    /** The outcome is the thing's own, so a refusal to stop it is never reported as {@link Refused}. */
    Outcome<T> stop(String number, String verb) {
        Result<T> result = api.send(Call.post(collection, number, verb), type);
        if (result instanceof Refused<T> refused && refused.problem().status() == 409) {
            result = api.send(Call.get(collection, number), type);
        }
        return told(result);
    }

    private Outcome<T> create(Fields<?> request, Patience patience) {
        Result<T> result = api.send(Call.post(collection).body(request), type, patience);
        // With attempt_open, the payer may be paying under this very number.
        return result instanceof Refused<T> refused && !refused.problem().code().equals("attempt_open")
                ? refused
                : told(result);
    }

    private Outcome<T> follow(Outcome<T> first, Patience patience) {
        Outcome<T> known = first;
        while (known instanceof Pending<T> pending && patience.sleep(PAUSE)) {
            Outcome<T> next = poll(numberOf.apply(pending.value()), patience);
            if (next instanceof Unknown<T>) {
                return next;
            }
            known = next;
        }
        return known;
    }

    private Outcome<T> poll(String number, Patience patience) {
        Duration left = patience.left();
        Duration hold = left.isNegative() ? Duration.ZERO : Collections.min(List.of(left, LONGEST_HOLD));
        return told(api.send(Call.get(collection, number).waiting(hold), type, patience));
    }

    private Outcome<T> told(Result<T> result) {
        if (result instanceof Succeeded<T> answer) {
            return judge.apply(answer.value());
        }
        return result instanceof Refused<T> refused ? Unknown.despite(refused.problem()) : (Unknown<T>) result;
    }
}
