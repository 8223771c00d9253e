package dev.payonce.sandbox.network;

import static java.util.Objects.requireNonNull;

import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.books.Accounts;
import dev.payonce.sandbox.books.Operation;
import dev.payonce.sandbox.books.Provider;
import dev.payonce.sandbox.books.Refund;
import dev.payonce.sandbox.books.Standing;
import dev.payonce.sandbox.books.Trade;
import dev.payonce.sandbox.script.Cue;
import dev.payonce.sandbox.script.Fault;
import dev.payonce.sandbox.script.Faults;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells merchants what happened, again and again for about 25 seconds, until they acknowledge it. */
public final class Callbacks {
    private static final List<Long> RETRY_PAUSES_MS = List.of(200L, 400L, 800L, 1600L, 3200L, 6400L, 12_800L);
    private static final int REPEATED_COPIES = 3;

    /** What a callback is to say about a trade, or about one of its refunds. */
    public record News(
            Trade trade, Standing standing, @Nullable Refund refund) {
        @Nullable
        String url() {
            return refund == null
                    ? standing.terms().notifyUrl()
                    : refund.request().notifyUrl();
        }
    }

    /** How the merchant answered. */
    public record Delivery(int status, String body, boolean acknowledged) {}

    private final Map<Provider, Dialect> dialects;
    private final Accounts accounts;
    private final Faults faults;
    private final Courier courier;
    private final Later later;

    public Callbacks(Map<Provider, Dialect> dialects, Accounts accounts, Faults faults, Courier courier, Later later) {
        this.dialects = dialects;
        this.accounts = accounts;
        this.faults = faults;
        this.courier = courier;
        this.later = later;
    }

    /** Sends one callback now. */
    public Delivery deliver(News news, Fault fault) throws IOException {
        String url = news.url();
        if (url == null) {
            throw new IOException("the merchant gave no callback URL");
        }
        Account account = accounts.byPayee(news.standing().order().payee()).orElseThrow();
        Dialect dialect = dialect(news);
        news.trade().count(Operation.CALLBACK);
        var receipt = courier.post(url, dialect.callback(account, news.standing(), news.refund(), fault));
        return new Delivery(receipt.status(), receipt.body(), dialect.acknowledges(receipt.status(), receipt.body()));
    }

    /** Sends the news if the provider would: as cued, or else under the account's next callback fault. */
    void announce(News news, Cue given) {
        String url = news.url();
        Refund refund = news.refund();
        if (url == null
                || !Courier.reaches(url)
                || (refund != null && !dialect(news).announces(refund.state()))) {
            return;
        }
        Cue cue = given.fault() != Fault.NONE
                ? given
                : faults.take(news.standing().order().payee(), Operation.CALLBACK)
                        .orElse(Cue.NONE);
        switch (cue.fault()) {
            case LOST -> {}
            case NONE, EARLY, LATE -> send(news, cue);
            case REPEATED ->
                later.run(0, () -> IntStream.range(0, REPEATED_COPIES).forEach(_ -> insist(news)));
            case PROBE ->
                later.run(0, () -> {
                    acknowledged(news, Fault.PROBE);
                    insist(news);
                });
            default -> later.run(0, () -> acknowledged(news, cue.fault()));
        }
    }

    private void send(News news, Cue cue) {
        if (cue.fault() == Fault.EARLY) {
            insist(news);
        } else {
            later.run(cue.fault() == Fault.LATE ? cue.afterMs() : 0, () -> insist(news));
        }
    }

    private void insist(News news) {
        Iterator<Long> pausesMs = RETRY_PAUSES_MS.iterator();
        boolean again = true;
        while (again) {
            again = !acknowledged(news, Fault.NONE) && pausesMs.hasNext() && Later.pause(pausesMs.next());
        }
    }

    private boolean acknowledged(News news, Fault fault) {
        try {
            return deliver(news, fault).acknowledged();
        } catch (IOException _) {
            return false;
        }
    }

    private Dialect dialect(News news) {
        return requireNonNull(dialects.get(news.standing().order().provider()));
    }
}
