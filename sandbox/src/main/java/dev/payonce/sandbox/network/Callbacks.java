package dev.payonce.sandbox.network;

import static java.util.Objects.requireNonNull;

import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.books.Accounts;
import dev.payonce.sandbox.books.Operation;
import dev.payonce.sandbox.books.Payout;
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
import java.util.function.Function;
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

    /** A callback to be delivered. It is written and signed afresh for each try, and each try is counted. */
    private record Errand(Account account, String url, Function<Fault, Message> writer, Runnable counter) {}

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
        return deliver(errand(news, url), fault);
    }

    /** Sends the news if the provider would: as cued, or else under the account's next callback fault. */
    void announce(News news, Cue given) {
        String url = news.url();
        Refund refund = news.refund();
        if (url != null
                && (refund == null
                        || dialect(news.standing().order().provider()).announces(refund.state()))) {
            dispatch(errand(news, url), given);
        }
    }

    void announce(Payout payout, Runnable counter) {
        String url = payout.request().notifyUrl();
        Account account = accounts.byPayee(payout.payee()).orElseThrow();
        if (url != null) {
            dialect(account.provider())
                    .callback(account, payout)
                    .ifPresent(writer -> dispatch(new Errand(account, url, writer, counter), Cue.NONE));
        }
    }

    private Errand errand(News news, String url) {
        Account account = accounts.byPayee(news.standing().order().payee()).orElseThrow();
        return new Errand(
                account,
                url,
                fault -> dialect(account.provider()).callback(account, news.standing(), news.refund(), fault),
                () -> news.trade().count(Operation.CALLBACK));
    }

    private Delivery deliver(Errand errand, Fault fault) throws IOException {
        errand.counter().run();
        var receipt = courier.post(errand.url(), errand.writer().apply(fault));
        Dialect dialect = dialect(errand.account().provider());
        return new Delivery(receipt.status(), receipt.body(), dialect.acknowledges(receipt.status(), receipt.body()));
    }

    private void dispatch(Errand errand, Cue given) {
        if (!Courier.reaches(errand.url())) {
            return;
        }
        Cue cue = given.fault() != Fault.NONE
                ? given
                : faults.take(errand.account().payee(), Operation.CALLBACK).orElse(Cue.NONE);
        switch (cue.fault()) {
            case LOST -> {}
            case NONE, EARLY, LATE -> send(errand, cue);
            case REPEATED ->
                later.run(0, () -> IntStream.range(0, REPEATED_COPIES).forEach(_ -> insist(errand)));
            case PROBE ->
                later.run(0, () -> {
                    acknowledged(errand, Fault.PROBE);
                    insist(errand);
                });
            default -> later.run(0, () -> acknowledged(errand, cue.fault()));
        }
    }

    private void send(Errand errand, Cue cue) {
        if (cue.fault() == Fault.EARLY) {
            insist(errand);
        } else {
            later.run(cue.fault() == Fault.LATE ? cue.afterMs() : 0, () -> insist(errand));
        }
    }

    private void insist(Errand errand) {
        Iterator<Long> pausesMs = RETRY_PAUSES_MS.iterator();
        boolean again = true;
        while (again) {
            again = !acknowledged(errand, Fault.NONE) && pausesMs.hasNext() && Later.pause(pausesMs.next());
        }
    }

    private boolean acknowledged(Errand errand, Fault fault) {
        try {
            return deliver(errand, fault).acknowledged();
        } catch (IOException _) {
            return false;
        }
    }

    private Dialect dialect(Provider provider) {
        return requireNonNull(dialects.get(provider));
    }
}
