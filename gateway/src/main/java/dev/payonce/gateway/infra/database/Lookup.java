package dev.payonce.gateway.infra.database;

import dev.payonce.gateway.infra.database.Reads.Question;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A read by key that concurrent callers share: one statement fetches the rows of all the keys that are waiting. */
public record Lookup<K, V>(Database database, Bulk<K> query, Row.Reader<K> keyOf, Row.Reader<V> value) {
    /** The key's rows, read after this call began. */
    public List<V> rows(K key) {
        return ask(key).get();
    }

    /** The rows of each key, in the keys' order. */
    public List<List<V>> rows(List<K> keys) {
        return keys.stream().map(this::ask).toList().stream().map(Supplier::get).toList();
    }

    /** As {@link #rows}, without waiting yet. The key goes with the next round trip, whichever read causes that. */
    public Supplier<List<V>> ask(K key) {
        var question = new Question<>(query.encode(key), key, keyOf, value, new ArrayList<>(1));
        CompletableFuture<Boolean> answered = database.reads().enqueue(question.call());
        return () -> {
            database.reads().await(answered);
            return question.found();
        };
    }
}
