package dev.payonce.gateway.wallet;

import dev.payonce.gateway.account.Account;
import dev.payonce.gateway.account.AccountId;
import dev.payonce.gateway.account.AccountTable;
import dev.payonce.gateway.database.Change;
import dev.payonce.gateway.database.Database;
import dev.payonce.gateway.database.Vault;
import dev.payonce.gateway.instruction.Dispatch;
import dev.payonce.gateway.instruction.Echo;
import dev.payonce.gateway.instruction.InHouseAnswer;
import dev.payonce.gateway.instruction.Instruction;
import dev.payonce.gateway.instruction.Lifecycle;
import dev.payonce.gateway.instruction.Outcome;
import dev.payonce.gateway.instruction.Report;
import dev.payonce.gateway.payment.Payment;
import dev.payonce.gateway.payment.PaymentTable;
import dev.payonce.gateway.provider.Channels;
import dev.payonce.gateway.value.Created;
import dev.payonce.gateway.value.Fund;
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
                new Teller(accounts, payments, codes, links, signedCodes, page, clock), bills));
    }

    /** The answer that {@code rows} move an instruction's money. The wallet's reference is the account's number. */
    public static InHouseAnswer moved(
            AccountId account, Instruction instruction, List<Fund> funding, Consumer<Change> rows) {
        var echo = new Echo(instruction.no().value(), null, instruction.amount(), null);
        return new InHouseAnswer(new Report(new Outcome.Succeeded(account.accountNo(), null, funding), echo, ""), rows);
    }

    /** A pay code for the holder's page, which works only while the link does. */
    public PayCodes.Issued code(Links.Admitted link, Account account, Instant now) {
        return codes.issue(account, CodeSeal.Source.LINK, links.serial(link), now);
    }

    /** Gives the holder a link to the account. From then on, checkouts in its currency offer the wallet. */
    public Created<Links.Link> link(Account account, String linkNo) {
        channels.openWallet(account.id().merchant(), account.currency());
        return links.create(account.id(), linkNo);
    }
}
