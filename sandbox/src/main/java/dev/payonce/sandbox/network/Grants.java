package dev.payonce.sandbox.network;

import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.keys.Crypto;
import java.util.LinkedHashMap;

/** One-time codes with which a wallet tells an app who the payer is. Only the newest are remembered. */
public final class Grants {
    private static final int REMEMBERED = 10_000;

    private record Grant(String appId, String code) {}

    private final LinkedHashMap<Grant, Boolean> spent = new LinkedHashMap<>();

    public synchronized String issue(Account account) {
        String code = Crypto.nonce(32);
        admit(account, code);
        return code;
    }

    /** Takes on a code that the wallet made by itself. */
    public synchronized void admit(Account account, String code) {
        spent.putIfAbsent(new Grant(account.appId(), code), false);
        if (spent.size() > REMEMBERED) {
            spent.pollFirstEntry();
        }
    }

    /** True once for each code of this app's. */
    public synchronized boolean redeem(Account account, String code) {
        return spent.replace(new Grant(account.appId(), code), false, true);
    }
}
