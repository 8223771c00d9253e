package dev.payonce.gateway.storedvalue.wallet;

import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.PaymentTable;
import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.InHouseAnswer;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.Lifecycle;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Fund;
import dev.payonce.gateway.providers.channel.Channels;
import dev.payonce.gateway.storedvalue.account.Account;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.AccountTable;
import java.net.URI;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** The wallet feature, wired. */
public final class Wallet {
    /** The payer's page. */
    public static final String PAGE = "/wallet";

    public final PayCodes codes;
    public final Links links;
    public final Purchases purchases;
    public final WalletBills bills;

    private final Channels channels;

    public Wallet(
            Database database,
            Vault vault,
            Channels channels,
            AccountTable accounts,
            PaymentTable payments,
            Lifecycle<Payment> lifecycle,
            Function<Dispatch, InHouseAnswer> signedCodes,
            URI publicUrl,
            InstantSource clock) {
        this.channels = channels;
        URI page = URI.create(publicUrl + PAGE);
        codes = new PayCodes(vault, channels);
        links = new Links(database, vault, page, clock);
        purchases = new Purchases(database, accounts, payments, lifecycle, vault, clock);
        bills = new WalletBills(database, clock);
        channels.offer(WalletConnector.protocol(
                new WalletAuthorizer(accounts, payments, codes, links, signedCodes, page, clock), bills));
    }

    /** The answer that {@code rows} move an instruction's money. The wallet's reference is the account's number. */
    public static InHouseAnswer moved(
            AccountId account, Instruction instruction, List<Fund> funding, Consumer<Change> rows) {
        var echo = new ReportedTerms(instruction.no().value(), null, instruction.amount(), null);
        return new InHouseAnswer(
                new ProviderReport(new Outcome.Succeeded(account.accountNo(), null, funding), echo, ""), rows);
    }

    /** A pay code for the holder's page, which works only while the link does. */
    public PayCodes.Issued code(Links.Admitted link, Account account, Instant now) {
        return codes.issue(account, CodeSeal.Source.LINK, links.serial(link), now);
    }

    /** Gives the holder a link to the account. From then on, checkouts in its currency offer the wallet. */
    public Created<Links.Link> link(Account account, String linkNo) {
        channels.openInHouse(account.id().merchant(), AccountId.PROVIDER, account.currency());
        return links.create(account.id(), linkNo);
    }
}
