package dev.payonce.gateway.infra.value;

import org.jspecify.annotations.Nullable;

/**
 * Whom a payout goes to. It is masked wherever it is shown.
 *
 * @param account The recipient's WeChat openid, Alipay user id or login, or card number.
 * @param name The holder's real name, which the provider checks against the account. Null if none was given.
 */
public record Recipient(String account, @Nullable String name) {
    /** Shows at most four characters, and no more than a third, of the account, and one of the name. */
    public Recipient masked() {
        return new Recipient(tail(account, Math.min(4, length(account) / 3)), name == null ? null : maskedName(name));
    }

    /** The text with the account and the name masked wherever it quotes them. */
    public String maskedIn(String text) {
        String rest = text.replace(account, masked().account());
        return name == null ? rest : rest.replace(name, maskedName(name));
    }

    @Override
    public String toString() {
        return masked().account();
    }

    private static String maskedName(String name) {
        return tail(name, Math.min(1, length(name) / 2));
    }

    private static String tail(String text, int shown) {
        return "***" + text.substring(text.offsetByCodePoints(text.length(), -shown));
    }

    private static int length(String text) {
        return text.codePointCount(0, text.length());
    }
}
