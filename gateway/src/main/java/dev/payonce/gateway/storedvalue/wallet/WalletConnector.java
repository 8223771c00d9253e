package dev.payonce.gateway.storedvalue.wallet;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.InHouseAnswer;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.core.instruction.Timing;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.connector.ConnectorConfig;
import dev.payonce.gateway.providers.connector.Fetch;
import dev.payonce.gateway.providers.connector.InHouse;
import dev.payonce.gateway.providers.connector.Limits;
import dev.payonce.gateway.providers.connector.Protocol;
import dev.payonce.gateway.storedvalue.account.AccountId;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Currency;
import java.util.Set;

/**
 * One merchant's accounts in one currency, as a provider. Charges and refunds are recorded with their outcomes, so the
 * only instruction that is ever followed up is an order that nobody has paid.
 */
record WalletConnector(MerchantId merchant, Currency currency, WalletAuthorizer authorizer, WalletBills bills)
        implements InHouse {
    /** A query can learn nothing, so an order is followed up only when it expires. */
    private static final Timing TIMING = new Timing(
            Duration.ofSeconds(5),
            Duration.ofHours(2),
            Duration.ofHours(2),
            Duration.ofHours(2),
            Duration.ofHours(3),
            Duration.ofHours(4),
            Duration.ofSeconds(1));

    static Protocol protocol(WalletAuthorizer authorizer, WalletBills bills) {
        return new Protocol(
                AccountId.PROVIDER,
                URI.create("payonce:wallet"),
                TIMING,
                new Limits(1, 0, 0, 0),
                Set.of(Flow.QR),
                Set.of(),
                account -> new WalletConnector(
                        new MerchantId(Long.parseLong(account.credential("merchant"))),
                        currencyOf(account),
                        authorizer,
                        bills));
    }

    private static Currency currencyOf(ConnectorConfig account) {
        try {
            return Currency.getInstance(account.credential("currency"));
        } catch (IllegalArgumentException _) {
            throw Refusal.invalid("name", "of a wallet's channel must be its currency, such as CNY");
        }
    }

    @Override
    public String payee() {
        return AccountId.pool(merchant, currency);
    }

    @Override
    public InHouseAnswer answer(Dispatch draft) {
        return authorizer.answer(draft);
    }

    @Override
    public ProviderReport queryCharge(Dispatch dispatch) {
        return dispatch.instruction().state() == State.OPEN
                ? ProviderReport.of(new Outcome.Waiting())
                : close(dispatch);
    }

    /** Only an open order can be paid, and it stopped being one when its closing was recorded. */
    @Override
    public ProviderReport close(Dispatch dispatch) {
        return ProviderReport.of(new Outcome.Declined("CLOSED"));
    }

    @Override
    public Fetch fetchBill(LocalDate date, BillKind kind, Path into) throws IOException {
        return kind == BillKind.TRADES ? bills.write(merchant, currency, date, into) : Fetch.NOT_OFFERED;
    }
}
