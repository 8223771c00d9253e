package dev.payonce.gateway.app.demo;

import dev.payonce.gateway.infra.value.Tokens;

/**
 * What the demo remembers from one start to the next. The keys are empty until they are issued.
 *
 * @param account the merchant's name at the sandbox, which no other data folder has
 * @param sandboxPort where its own sandbox last listened, or 0; QR codes handed out earlier point there
 * @param password of each of the console's ready users
 */
public record DemoState(
        String account, int sandboxPort, String apiKey, String tillKey, String adminKey, String password) {
    public static DemoState fresh() {
        return new DemoState("demo-" + Tokens.random(12), 0, "", "", "", Tokens.random(20));
    }

    public DemoState withSandboxPort(int port) {
        return new DemoState(account, port, apiKey, tillKey, adminKey, password);
    }

    @Override
    public String toString() {
        return account;
    }
}
