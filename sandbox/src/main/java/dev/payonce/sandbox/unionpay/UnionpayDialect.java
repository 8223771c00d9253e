package dev.payonce.sandbox.unionpay;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.books.Accounts;
import dev.payonce.sandbox.books.Payout;
import dev.payonce.sandbox.books.Provider;
import dev.payonce.sandbox.books.Refund;
import dev.payonce.sandbox.books.Standing;
import dev.payonce.sandbox.keys.Crypto;
import dev.payonce.sandbox.keys.Identity;
import dev.payonce.sandbox.keys.Keyring;
import dev.payonce.sandbox.network.Dialect;
import dev.payonce.sandbox.network.Message;
import dev.payonce.sandbox.script.Fault;
import dev.payonce.sandbox.wire.Reply;
import dev.payonce.sandbox.wire.Urls;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** UnionPay's keys: what it hands out, signs and verifies. */
public final class UnionpayDialect implements Dialect {
    private final Keyring keys;
    private final Accounts accounts;
    private final Map<String, String> pkcs12ByPassword = new ConcurrentHashMap<>();

    public UnionpayDialect(Keyring keys, Accounts accounts) {
        this.keys = keys;
        this.accounts = accounts;
    }

    @Override
    public Map<String, String> credentials(Account account) {
        signer(account.rotations());
        String password = Crypto.digits(keys.merchant().privateKeyPem(), 20);
        return Map.of(
                "mer_id", account.payee(),
                "pkcs12", pkcs12ByPassword.computeIfAbsent(password, keys.merchant()::pkcs12),
                "pkcs12_password", password,
                "root_certificate", keys.root().certificatePem(),
                "intermediate_certificate", keys.intermediate().certificatePem(),
                "environment", "test");
    }

    @Override
    public Message callback(Account account, Standing trade, @Nullable Refund refund, Fault fault) {
        ObjectNode fields = Transactions.code(trade, refund)
                .into(Transactions.describe(trade, refund))
                .put("bizType", "000000");
        return form(account, fields, fault);
    }

    @Override
    public Optional<Function<Fault, Message>> callback(Account account, Payout payout) {
        return payout.state() == Payout.State.SUCCEEDED
                ? Optional.of(fault -> form(account, Code.SUCCESS.into(UnionpayPayouts.describe(payout)), fault))
                : Optional.empty();
    }

    @Override
    public boolean acknowledges(int status, String body) {
        return status == 200;
    }

    /** Throws a {@link Rejection} unless the request names an account. */
    Account account(Map<String, String> request) {
        return accounts.byPayee(Provider.UNIONPAY, request.getOrDefault("merId", ""))
                .orElseThrow(() -> Code.MERCHANT_STATE.about("merId"));
    }

    /** Throws a {@link Rejection} unless the merchant signed every other field. */
    void verify(Map<String, String> request, Charset charset) {
        if (!keys.merchant().certificate().getSerialNumber().toString().equals(request.get("certId"))) {
            throw Code.BAD_SIGNATURE.about("certId");
        }
        Map<String, String> signed = new TreeMap<>(request);
        String signature = signed.remove("signature");
        if (signature == null || !keys.merchant().signed(digest(signed, charset), signature)) {
            throw Code.BAD_SIGNATURE.rejection();
        }
    }

    /** Unlike a callback, an answer is not URL-encoded. */
    Reply reply(Account account, ObjectNode fields, Charset charset, Fault fault) {
        return plain(sign(account, fields, charset, fault), charset);
    }

    static Reply plain(Map<String, String> fields, Charset charset) {
        return new Reply(
                200,
                Message.of("text/html;charset=" + charset, Urls.joined(fields).getBytes(charset)));
    }

    private Message form(Account account, ObjectNode fields, Fault fault) {
        return Message.of(
                "application/x-www-form-urlencoded; charset=UTF-8",
                Urls.encode(sign(account, fields.put("encoding", "UTF-8"), UTF_8, fault))
                        .getBytes(UTF_8));
    }

    /** The signer's certificate is among the signed fields, with CRLF line ends. */
    private Map<String, String> sign(Account account, ObjectNode fields, Charset charset, Fault fault) {
        Identity signer = signer(accounts.nextSigner(account));
        fields.put("version", "5.1.0")
                .put("signMethod", "01")
                .put("accessType", "0")
                .put("merId", account.payee())
                .put("signPubKeyCert", signer.certificatePem().strip().replace("\n", "\r\n"));
        Transactions.alter(fields, fault);
        Map<String, String> signed = Urls.fields(fields);
        fault.signature(signer, digest(signed, charset)).ifPresent(signature -> signed.put("signature", signature));
        return signed;
    }

    /** What is signed is the digest's lower-case hex, so the text is hashed twice. */
    private static byte[] digest(Map<String, String> sortedFields, Charset charset) {
        return Crypto.digest("SHA-256", Urls.joined(sortedFields).getBytes(charset))
                .getBytes(US_ASCII);
    }

    /** The third part of the common name is the owner, here the one that UnionPay keeps for testing. */
    private Identity signer(int generation) {
        return keys.leaf("041@Z12@00040000:SIGN@" + (10_000_000 + generation));
    }
}
