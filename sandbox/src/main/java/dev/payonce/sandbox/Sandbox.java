package dev.payonce.sandbox;

import dev.payonce.sandbox.alipay.AlipayApi;
import dev.payonce.sandbox.alipay.AlipayDialect;
import dev.payonce.sandbox.alipay.AlipayWallet;
import dev.payonce.sandbox.bills.Days;
import dev.payonce.sandbox.books.Accounts;
import dev.payonce.sandbox.books.Books;
import dev.payonce.sandbox.books.Payouts;
import dev.payonce.sandbox.books.Provider;
import dev.payonce.sandbox.control.Cashier;
import dev.payonce.sandbox.control.ClockControl;
import dev.payonce.sandbox.control.DayEnds;
import dev.payonce.sandbox.control.Inspection;
import dev.payonce.sandbox.control.PayoutControl;
import dev.payonce.sandbox.control.Prompts;
import dev.payonce.sandbox.control.Scans;
import dev.payonce.sandbox.control.Scripting;
import dev.payonce.sandbox.keys.Keyring;
import dev.payonce.sandbox.network.Callbacks;
import dev.payonce.sandbox.network.Courier;
import dev.payonce.sandbox.network.Dialect;
import dev.payonce.sandbox.network.Later;
import dev.payonce.sandbox.network.Network;
import dev.payonce.sandbox.script.Faults;
import dev.payonce.sandbox.script.PayCodes;
import dev.payonce.sandbox.store.SandboxClock;
import dev.payonce.sandbox.store.Store;
import dev.payonce.sandbox.unionpay.UnionpayApi;
import dev.payonce.sandbox.unionpay.UnionpayDialect;
import dev.payonce.sandbox.wechat.WechatApi;
import dev.payonce.sandbox.wechat.WechatDialect;
import dev.payonce.sandbox.wechat.WechatWallet;
import dev.payonce.sandbox.wire.Line;
import dev.payonce.sandbox.wire.Problem;
import dev.payonce.sandbox.wire.Urls;
import io.helidon.webserver.WebServer;
import io.helidon.webserver.http.HttpRouting;
import io.helidon.webserver.http1.Http1Config;
import io.helidon.webserver.http1.Http1ConnectionSelector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** WeChat Pay, Alipay and UnionPay on one loopback port, with the API that scripts them. */
public final class Sandbox implements AutoCloseable {
    private static final int MAX_REQUEST_BYTES = 1 << 20;

    private final Store store;
    private final Later later;
    private final Courier courier = new Courier();
    private final WebServer server;

    private Sandbox(int port, Store store) throws IOException {
        this.store = store;
        var clock = new SandboxClock(store);
        later = new Later(clock);
        var keys = new Keyring(store);
        var accounts = new Accounts(store);
        var payCodes = new PayCodes(store);
        var books = new Books(store, clock);
        var payouts = new Payouts(store, clock);
        var days = new Days(store, books, payouts, clock);
        var faults = new Faults();

        var wechat = new WechatDialect(keys, accounts, clock);
        var alipay = new AlipayDialect(keys, accounts, clock);
        var unionpay = new UnionpayDialect(keys, accounts);
        Map<Provider, Dialect> dialects =
                Map.of(Provider.WECHAT, wechat, Provider.ALIPAY, alipay, Provider.UNIONPAY, unionpay);

        var callbacks = new Callbacks(dialects, accounts, faults, courier, later);
        var network = new Network(books, payouts, payCodes, faults, callbacks, later, clock);
        var line = new Line(books, payouts, payCodes, faults, later);
        var wechatWallet = new WechatWallet(wechat, accounts, books);
        var alipayWallet = new AlipayWallet(alipay, accounts, network);
        var inspection = new Inspection(dialects, books);

        var routing = HttpRouting.builder()
                .error(Problem.class, (_, response, problem) -> problem.reply().send(response));
        Stream.of(
                        new WechatApi(wechat, network, days, line),
                        new AlipayApi(alipay, alipayWallet, network, days, line),
                        new UnionpayApi(unionpay, network, days, line),
                        wechatWallet,
                        alipayWallet,
                        inspection,
                        new Scripting(dialects, accounts, payCodes, faults),
                        new Scans(network, wechatWallet, alipayWallet, inspection),
                        new DayEnds(accounts, days),
                        new ClockControl(clock, later),
                        new PayoutControl(accounts, network.transfers()),
                        new Prompts(books, callbacks, clock),
                        new Cashier(dialects, accounts, network))
                .forEach(service -> service.routing(routing));
        server = WebServer.builder()
                .host("127.0.0.1")
                .port(port)
                .shutdownHook(false)
                .shutdownGracePeriod(Duration.ofMillis(100))
                .maxPayloadSize(MAX_REQUEST_BYTES)
                .connectionOptions(socket -> socket.tcpNoDelay(true))
                .addConnectionSelector(Http1ConnectionSelector.builder()
                        .config(Http1Config.builder().addReceiveListener(line).build())
                        .build())
                .routing(routing)
                .build()
                .start();
        if (!server.isRunning()) {
            throw new IOException("cannot listen on port " + port + "; is it in use?");
        }
        network.resume();
    }

    /**
     * Starts a sandbox that is ready when this returns.
     *
     * @param port 0 for any free port
     * @param data where keys, accounts, pay codes and books are kept; null to keep nothing
     * @throws UncheckedIOException if the port or the folder cannot be used
     */
    public static Sandbox start(int port, @Nullable Path data) {
        try {
            var store = new Store(data);
            try {
                return new Sandbox(port, store);
            } catch (IOException e) {
                store.close();
                throw e;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    /** The root of every provider's paths and of the control API, with no trailing slash. */
    public URI url() {
        return URI.create(Urls.root(server.port()));
    }

    @Override
    public void close() {
        server.stop();
        later.close();
        courier.close();
        store.close();
    }
}
