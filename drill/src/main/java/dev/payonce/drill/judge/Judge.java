package dev.payonce.drill.judge;

import dev.payonce.drill.judge.Violation.Promise;
import java.util.List;
import java.util.stream.Stream;

/** Holds a finished drill to the promises. The same dossier always gets the same violations. */
public final class Judge {
    private Judge() {}

    public static List<Violation> violations(Dossier dossier) {
        return Stream.of(
                        new WordsKept(dossier).violations(),
                        new ProviderMoney(dossier).violations(),
                        new OwnMoney(dossier).violations(),
                        dossier.clients().surprises().stream().map(Promise.WRONG_ANSWER::broken))
                .flatMap(found -> found)
                .toList();
    }
}
