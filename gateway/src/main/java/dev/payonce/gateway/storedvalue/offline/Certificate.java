package dev.payonce.gateway.storedvalue.offline;

import dev.payonce.gateway.storedvalue.account.Account;
import java.time.Instant;
import java.util.Currency;
import java.util.Locale;
import java.util.function.UnaryOperator;

/**
 * The gateway's word that a key may spend an account's money, within limits and until a time. It is all digits, so that
 * no keyboard layout or Caps Lock can spoil a scan. {@code assets/offline/code.js} reads the same layout.
 */
record Certificate(String digits) {
    /** The most that a limit's field can hold. */
    static final long MAX_AMOUNT = 999_999_999;

    static final int DIGITS = Field.KEY.end() + P256.DIGITS;

    private static final String PREFIX = "89";
    private static final int LETTERS = 36;

    private enum Field {
        DEVICE(2, 12),
        ACCOUNT(14, 9),
        CURRENCY(23, 5),
        PAYMENT_LIMIT(28, 9),
        ALLOWANCE(37, 9),
        EXPIRY(46, 10),
        KEY(56, P256.DIGITS);

        private final int start;
        private final int width;

        Field(int start, int width) {
            this.start = start;
            this.width = width;
        }

        int end() {
            return start + width;
        }

        String of(Object value) {
            return P256.padded(value, width);
        }
    }

    /** What a device is let spend. */
    record Grant(long paymentLimit, long allowance, Instant expiresAt) {}

    static Certificate issue(String deviceNo, Account account, Grant grant, String key, UnaryOperator<String> sign) {
        String terms = PREFIX
                + Field.DEVICE.of(deviceNo)
                + Field.ACCOUNT.of(account.serial())
                + Field.CURRENCY.of(Integer.parseInt(account.currency().getCurrencyCode(), LETTERS))
                + Field.PAYMENT_LIMIT.of(grant.paymentLimit())
                + Field.ALLOWANCE.of(grant.allowance())
                + Field.EXPIRY.of(grant.expiresAt().getEpochSecond())
                + Field.KEY.of(key);
        return new Certificate(terms + sign.apply(terms));
    }

    /** The same grant, under another key of the merchant's. */
    Certificate signedAgain(UnaryOperator<String> sign) {
        return new Certificate(terms() + sign.apply(terms()));
    }

    /** What the merchant's key signs. */
    String terms() {
        return digits.substring(0, Field.KEY.end());
    }

    String signature() {
        return digits.substring(Field.KEY.end());
    }

    String deviceNo() {
        return text(Field.DEVICE);
    }

    Currency currency() {
        return Currency.getInstance(
                Long.toString(number(Field.CURRENCY), LETTERS).toUpperCase(Locale.ROOT));
    }

    long paymentLimit() {
        return number(Field.PAYMENT_LIMIT);
    }

    long allowance() {
        return number(Field.ALLOWANCE);
    }

    Instant expiresAt() {
        return Instant.ofEpochSecond(number(Field.EXPIRY));
    }

    String key() {
        return text(Field.KEY);
    }

    private String text(Field field) {
        return digits.substring(field.start, field.end());
    }

    private long number(Field field) {
        return Long.parseLong(digits, field.start, field.end(), 10);
    }
}
