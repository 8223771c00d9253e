package dev.payonce.sandbox.books;

import dev.payonce.sandbox.keys.Crypto;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.regex.Pattern;

/** The three providers, and the formats of their numbers. */
public enum Provider {
    WECHAT("1[0-5]\\d{16}", "13", 18, "4200000", 50),
    ALIPAY("(2[5-9]|30)\\d{14,22}", "28", 18, "2200140", 999),
    UNIONPAY("62\\d{17}", "62", 19, "", 999);

    /** All three keep Beijing time. */
    public static final ZoneOffset ZONE = ZoneOffset.ofHours(8);

    private final Pattern payCodes;
    private final String payCodePrefix;
    private final int payCodeLength;
    final String numberPrefix;
    final int maxRefunds;

    Provider(String payCodes, String payCodePrefix, int payCodeLength, String numberPrefix, int maxRefunds) {
        this.payCodes = Pattern.compile(payCodes);
        this.payCodePrefix = payCodePrefix;
        this.payCodeLength = payCodeLength;
        this.numberPrefix = numberPrefix;
        this.maxRefunds = maxRefunds;
    }

    public boolean issued(String payCode) {
        return payCodes.matcher(payCode).matches();
    }

    /** UnionPay's clearing day turns at 23:00, and the others' at midnight. */
    public LocalDate businessDate(Instant instant) {
        return instant.atOffset(ZONE).plusHours(this == UNIONPAY ? 1 : 0).toLocalDate();
    }

    public String newPayCode() {
        return payCodePrefix + Crypto.digits(Crypto.nonce(32), payCodeLength - payCodePrefix.length());
    }

    String payee(String name) {
        return switch (this) {
            case WECHAT -> "1" + Crypto.digits(name, 9);
            case ALIPAY -> "2088" + Crypto.digits(name, 12);
            case UNIONPAY -> "777" + Crypto.digits(name, 12);
        };
    }

    String appId(String name) {
        return switch (this) {
            case WECHAT -> "wx" + Crypto.digits("app " + name, 16);
            case ALIPAY -> "2021" + Crypto.digits("app " + name, 12);
            case UNIONPAY -> payee(name);
        };
    }
}
