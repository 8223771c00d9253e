package dev.payonce.gateway.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.client.Outcome;
import dev.payonce.client.Payment;
import dev.payonce.client.Payments;
import dev.payonce.client.Pending;
import dev.payonce.client.Provider;
import dev.payonce.gateway.infra.schema.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Scanner;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The order number is never made up here: a command that drew its own would charge again when it was run again. */
@Command(name = "pay", description = "Takes a payment. Safe to repeat.", footer = Answers.STATUSES)
final class PayCommand implements Callable<Integer> {
    private static final int LONGEST_SCAN_CHARS = 1024;
    private static final Duration PIN_AND_REVERSAL = Duration.ofSeconds(90);

    @Parameters(index = "0", paramLabel = "ORDER_NO", description = "Your number. It is charged at most once.")
    private String orderNo;

    @Parameters(index = "1", paramLabel = "AMOUNT", description = "In minor units: 1850 is 18.50 yuan.")
    private long amount;

    @Parameters(index = "2", paramLabel = "SUBJECT", description = "What the payer is shown.")
    private String subject;

    @Option(
            names = "--code",
            paramLabel = "CODE",
            description = "The payer's code, or - to read it from standard input.")
    private @Nullable String code;

    @Option(
            names = "--provider",
            paramLabel = "NAME",
            completionCandidates = ProviderNames.class,
            description =
                    "For a QR code: ${COMPLETION-CANDIDATES} or wallet. With neither, you get a checkout's address.")
    private @Nullable Provider provider;

    @Option(names = "--currency", paramLabel = "CODE", description = "Default: ${DEFAULT-VALUE}.")
    private String currency = "CNY";

    @Option(names = "--store", paramLabel = "NO", description = "The store that sells.")
    private @Nullable String store;

    @Option(names = "--terminal", paramLabel = "NAME", description = "The till that sells.")
    private @Nullable String terminal;

    @Option(names = "--another-sale", description = "This is not the terminal's open sale of the same amount.")
    private boolean anotherSale;

    @Option(
            names = "--wait",
            paramLabel = "SECONDS",
            description = "How long to wait for the outcome. Default: 90 with --code, and otherwise 0.")
    private @Nullable Duration wait;

    @Mixin
    private Output output;

    @Mixin
    private Remote remote;

    @Override
    public Integer call() throws IOException {
        Payments payments = remote.asMerchant().payments();
        Duration longest = Objects.requireNonNullElse(wait, code == null ? Duration.ZERO : PIN_AND_REVERSAL);
        Outcome<Payment> outcome = payments.create(request());
        if (outcome instanceof Pending<Payment>(Payment open) && longest.isPositive()) {
            String link = open.qrCode() == null ? open.checkoutUrl() : open.qrCode();
            output.remark(code != null || link == null ? "Confirming. Do not pay again." : "Waiting for " + link);
            outcome = payments.await(orderNo, longest);
        }
        return Answers.tell(outcome, PaymentCommands.Shown::of, output);
    }

    private Payment.Request request() {
        var request = new Payment.Request(Text.number("ORDER_NO", orderNo), amount, currency, subject);
        Optional.ofNullable(code)
                .map(given -> given.equals("-") ? scan() : given)
                .ifPresent(request::payCode);
        Optional.ofNullable(provider).ifPresent(request::provider);
        Optional.ofNullable(store).ifPresent(request::store);
        Optional.ofNullable(terminal).ifPresent(request::terminal);
        return request.anotherSale(anotherSale);
    }

    /** Input with no code gives an empty one, which is refused. It must not turn the sale into a checkout. */
    private static String scan() {
        return Objects.requireNonNullElse(
                new Scanner(System.in, UTF_8).findWithinHorizon("\\S+", LONGEST_SCAN_CHARS), "");
    }
}
