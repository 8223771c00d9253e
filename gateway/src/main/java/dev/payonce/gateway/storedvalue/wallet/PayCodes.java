package dev.payonce.gateway.storedvalue.wallet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.core.provider.PayCode;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.limit.Rate;
import dev.payonce.gateway.infra.limit.Requester;
import dev.payonce.gateway.infra.limit.Throttle;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.schema.Secret;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.channel.Channels;
import dev.payonce.gateway.storedvalue.account.Account;
import dev.payonce.gateway.storedvalue.account.AccountId;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Issues and checks the accounts' pay codes. Neither writes: the key on an instruction's code makes each single-use. */
public final class PayCodes {
    /** No account or device of this merchant's issued the wallet pay code lately. */
    public static final ProblemCode PAY_CODE_UNKNOWN = ProblemCode.unprocessable("pay_code_unknown");
    /** Too many wallet pay codes were unknown. Right ones wait too. */
    static final ProblemCode TOO_MANY_WRONG_CODES = new ProblemCode(Refusal.Kind.THROTTLED, "too_many_wrong_codes");

    static final Duration LIFE = Duration.ofMinutes(2);

    /** A guess is right at most twice in 10^10, so at this rate one takes fifteen years. */
    private static final Rate WRONG_CODES_OF_KEY = new Rate(300, Duration.ofMillis(100));

    /** Far lower, so that a guesser at one terminal is stopped long before the key's other terminals are. */
    private static final Rate WRONG_CODES_OF_PRESENTER = new Rate(30, Duration.ofSeconds(1));

    /** A key's calls that name no presenter have an allowance apart from those that do. */
    private record Key(MerchantId merchant, String credential, boolean namesPresenter) {}

    private record Presenter(MerchantId merchant, String name) {}

    /**
     * A code that pays from an account, once.
     *
     * @param payCode The 30 digits to show as a QR code or a barcode. They start with 88.
     * @param expiresAt When the code stops working.
     */
    @SchemaName("PayCode")
    public record Issued(@Secret String payCode, Instant expiresAt) {
        @Override
        public String toString() {
            return "[pay code]";
        }
    }

    private final Throttle<Key> wrongOfKey = new Throttle<>(WRONG_CODES_OF_KEY);
    private final Throttle<Presenter> wrongOfPresenter = new Throttle<>(WRONG_CODES_OF_PRESENTER);
    private final AtomicLong count = new AtomicLong(ThreadLocalRandom.current().nextLong(CodeSeal.COUNTS));
    private final CodeSeal seal;
    private final Channels channels;

    public PayCodes(Vault vault, Channels channels) {
        this.seal = new CodeSeal(vault.mac("wallet pay codes").getBytes(UTF_8));
        this.channels = channels;
    }

    /** Only a closed account gets none. Whatever else may bar a payment is judged when the code is used. */
    public Issued issue(Account account, Instant now) {
        return issue(account, CodeSeal.Source.ACCOUNT, account.serial(), now);
    }

    Issued issue(Account account, CodeSeal.Source source, long serial, Instant now) {
        account.requireOpen();
        MerchantId merchant = account.id().merchant();
        channels.openInHouse(merchant, AccountId.PROVIDER, account.currency());
        return new Issued(
                seal.seal(merchant, source, serial, now, count.incrementAndGet()),
                Instant.ofEpochSecond(now.getEpochSecond()).plus(LIFE));
    }

    /**
     * What a code of this merchant's holds, expired or not.
     *
     * @throws Refusal if it is no such code. After too many of those, the same sender's right ones wait too, or guessing could go on
     */
    CodeSeal.Content open(MerchantId merchant, PayCode code, @Nullable String presenter, Instant now) {
        var key = new Key(merchant, Requester.current().credential(), presenter != null);
        Optional<Presenter> named = Optional.ofNullable(presenter).map(name -> new Presenter(merchant, name));
        if (wrongOfKey.isSpent(key) || named.filter(wrongOfPresenter::isSpent).isPresent()) {
            throw TOO_MANY_WRONG_CODES.refuse(
                    "Too many wrong wallet pay codes have been sent. Nothing was recorded: try again in a moment.");
        }
        return seal.open(merchant, code.digits(), now).orElseThrow(() -> {
            wrongOfKey.tryTake(key);
            named.ifPresent(wrongOfPresenter::tryTake);
            return unknown();
        });
    }

    static Refusal unknown() {
        return PAY_CODE_UNKNOWN.refuse(
                "pay_code",
                "pay_code was not issued by one of this merchant's accounts, or is hours old. Scan a fresh one.");
    }
}
