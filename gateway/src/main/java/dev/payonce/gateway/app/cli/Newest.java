package dev.payonce.gateway.app.cli;

import dev.payonce.client.Listing;
import dev.payonce.gateway.infra.value.Refusal;
import java.util.List;
import picocli.CommandLine.Option;

/** The option that says how much of a gateway's list to fetch. */
final class Newest {
    private static final int MOST = 10_000;
    private static final int LARGEST_PAGE = 200;

    @Option(names = "--limit", paramLabel = "N", description = "How many, up to " + MOST + ". Default: 20.")
    private int limit = 20;

    <T> List<T> of(Listing<T> listing) {
        if (limit < 1 || limit > MOST) {
            throw Refusal.invalid("--limit", "must be from 1 to " + MOST);
        }
        return listing.pageSize(Math.min(limit, LARGEST_PAGE)).stream()
                .limit(limit)
                .toList();
    }
}
