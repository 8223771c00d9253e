package dev.payonce.sandbox.script;

import dev.payonce.sandbox.books.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Each account's pending faults, used up in the order they were given. */
public final class Faults {
    public static final int UNTIL_CLEARED = -1;
    public static final int MAX_PER_ACCOUNT = 1000;

    private record Pending(Operation operation, Cue cue, int times) {
        boolean awaits(Operation happening) {
            return operation == happening || (operation == Operation.ANY && happening != Operation.CALLBACK);
        }
    }

    private final Map<String, List<Pending>> byPayee = new HashMap<>();

    /** False if the account already has as many as it may. */
    public synchronized boolean add(String payee, Operation operation, Cue cue, int times) {
        List<Pending> pending = byPayee.computeIfAbsent(payee, _ -> new ArrayList<>());
        return pending.size() < MAX_PER_ACCOUNT && pending.add(new Pending(operation, cue, times));
    }

    public synchronized void clear(String payee) {
        byPayee.remove(payee);
    }

    /** Uses up the next fault for this operation, if there is one. */
    public Optional<Cue> take(String payee, Operation operation) {
        return take(payee, pending -> pending.awaits(operation));
    }

    /** Uses up the next fault of this kind, if there is one. */
    public Optional<Cue> take(String payee, Fault fault) {
        return take(payee, pending -> pending.cue().fault() == fault);
    }

    private synchronized Optional<Cue> take(String payee, Predicate<Pending> wanted) {
        for (var each = byPayee.getOrDefault(payee, List.of()).listIterator(); each.hasNext(); ) {
            Pending pending = each.next();
            if (wanted.test(pending)) {
                if (pending.times() == 1) {
                    each.remove();
                } else if (pending.times() != UNTIL_CLEARED) {
                    each.set(new Pending(pending.operation(), pending.cue(), pending.times() - 1));
                }
                return Optional.of(pending.cue());
            }
        }
        return Optional.empty();
    }
}
