package dev.payonce.gateway.storedvalue.wallet;

import dev.payonce.gateway.core.provider.PayCode;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Words;
import dev.payonce.gateway.providers.bill.BillFormat;
import dev.payonce.gateway.providers.bill.BillProvider;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The merchant's own stored-value accounts. The gateway seals the short pay codes, and a phone signs the long ones. */
public final class WalletProvider extends Provider implements BillProvider {
    private static final Pattern PAY_CODES = Pattern.compile("88[0-9]{28}|89[0-9]{535}");

    public WalletProvider() {
        super("wallet", new Words("Stored value", "储值卡"), Kind.IN_HOUSE);
    }

    @Override
    public List<BillFormat> billFormats() {
        return List.of(WalletTrades.FORMAT);
    }

    @Override
    protected Optional<Pattern> payCodes() {
        return Optional.of(PAY_CODES);
    }

    /** The digits after a sealed code's prefix end the count of seconds at its issue. */
    @Override
    protected String secondOfIssue(PayCode code) {
        return code.isSigned() ? "" : code.digits().substring(2, 6);
    }

    /** An account's name ends with its currency. */
    @Override
    public Currency currencyOf(String payee) {
        return Currency.getInstance(payee.substring(payee.lastIndexOf('-') + 1));
    }

    @Override
    public String billFileType() {
        return "csv.gz";
    }

    @Override
    public Words appName() {
        return new Words("Store Card", "储值卡");
    }
}
