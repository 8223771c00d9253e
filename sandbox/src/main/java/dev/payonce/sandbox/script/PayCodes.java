package dev.payonce.sandbox.script;

import dev.payonce.sandbox.books.Provider;
import dev.payonce.sandbox.store.Store;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Pay codes with a script. Any other code pays at once. */
public final class PayCodes {
    private record Entry(String payCode, Payer payer) {}

    private final Map<String, Payer> payers = new ConcurrentHashMap<>();
    private final Consumer<Entry> journal;

    public PayCodes(Store store) throws IOException {
        journal = store.journal("pay-codes", Entry.class, entry -> payers.put(entry.payCode(), entry.payer()));
    }

    public String issue(Provider provider, Payer payer) {
        String payCode = provider.newPayCode();
        journal.accept(new Entry(payCode, payer));
        payers.put(payCode, payer);
        return payCode;
    }

    public Payer payer(@Nullable String payCode) {
        return payCode == null ? Payer.PROMPT : payers.getOrDefault(payCode, Payer.PROMPT);
    }
}
