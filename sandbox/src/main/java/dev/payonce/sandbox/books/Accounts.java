package dev.payonce.sandbox.books;

import dev.payonce.sandbox.keys.Crypto;
import dev.payonce.sandbox.store.Store;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Every enrolled account. */
public final class Accounts {
    private final Map<String, Account> byPayee = new ConcurrentHashMap<>();
    private final Map<String, Account> byAppId = new ConcurrentHashMap<>();
    private final Map<String, AtomicInteger> signatures = new ConcurrentHashMap<>();
    private final Consumer<Account> journal;

    public Accounts(Store store) throws IOException {
        journal = store.journal("accounts", Account.class, this::remember);
    }

    /** The account whose ids derive from this name, opened in this mode if there is none yet. */
    public synchronized Account enrol(Provider provider, String name, Account.Mode mode) {
        String payee = provider.payee(name);
        return byPayee(payee)
                .orElseGet(() -> keep(
                        new Account(provider, name, mode, payee, provider.appId(name), Crypto.nonce(32), 0, false)));
    }

    public synchronized Account rotate(String payee, boolean alternating) {
        Account old = byPayee(payee).orElseThrow();
        return keep(new Account(
                old.provider(),
                old.name(),
                old.mode(),
                payee,
                old.appId(),
                old.secret(),
                old.rotations() + 1,
                alternating));
    }

    /** Which certificate signs the account's next message: 0 for the first, and one more for each rotation. */
    public int nextSigner(Account account) {
        if (!account.alternating()) {
            return account.rotations();
        }
        int turn = signatures
                .computeIfAbsent(account.payee(), _ -> new AtomicInteger())
                .getAndIncrement();
        return account.rotations() - (turn & 1);
    }

    public Optional<Account> byPayee(String payee) {
        return Optional.ofNullable(byPayee.get(payee));
    }

    public Optional<Account> byPayee(Provider provider, String payee) {
        return byPayee(payee).filter(account -> account.provider() == provider);
    }

    public Optional<Account> byAppId(Provider provider, String appId) {
        return Optional.ofNullable(byAppId.get(appId)).filter(account -> account.provider() == provider);
    }

    private Account keep(Account account) {
        journal.accept(account);
        remember(account);
        return account;
    }

    private void remember(Account account) {
        byPayee.put(account.payee(), account);
        byAppId.put(account.appId(), account);
    }
}
