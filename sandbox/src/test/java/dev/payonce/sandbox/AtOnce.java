package dev.payonce.sandbox;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

final class AtOnce {
    private AtOnce() {}

    static List<String> run(int count, Callable<String> call) {
        List<Future<String>> results;
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            results = Stream.generate(() -> threads.submit(call)).limit(count).toList();
        }
        return results.stream().map(Future::resultNow).toList();
    }
}
