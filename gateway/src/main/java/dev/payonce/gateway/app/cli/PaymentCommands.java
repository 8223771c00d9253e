package dev.payonce.gateway.app.cli;

import static dev.payonce.gateway.app.cli.Answers.price;
import static dev.payonce.gateway.app.cli.Answers.time;

import dev.payonce.client.Payment;
import dev.payonce.client.Provider;
import dev.payonce.gateway.infra.schema.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "payment", description = "Shows, lists and closes payments.")
final class PaymentCommands {
    record Shown(
            String orderNo,
            Payment.Status status,
            @Nullable String failureCode,
            String amount,
            @Nullable String refunded,
            String subject,
            @Nullable Provider provider,
            @Nullable String qrCode,
            @Nullable String checkoutUrl,
            @Nullable String review,
            @Nullable String acceptedAt,
            @Nullable String paidAt,
            @Nullable String settledAt) {
        static Shown of(Payment payment) {
            return new Shown(
                    payment.orderNo(),
                    payment.status(),
                    payment.failureCode(),
                    price(payment.amount(), payment.currency()),
                    payment.amountRefunded() == 0 ? null : price(payment.amountRefunded(), payment.currency()),
                    payment.subject(),
                    payment.provider(),
                    payment.qrCode(),
                    payment.checkoutUrl(),
                    payment.review(),
                    time(payment.acceptedAt()),
                    time(payment.paidAt()),
                    time(payment.settledAt()));
        }
    }

    private record Listed(
            String orderNo,
            Payment.Status status,
            String amount,
            @Nullable Provider provider,
            @Nullable String acceptedAt,
            String subject) {
        static Listed of(Payment payment) {
            Shown all = Shown.of(payment);
            return new Listed(all.orderNo, all.status, all.amount, all.provider, all.acceptedAt, all.subject);
        }
    }

    @Command(name = "show", description = "Shows one payment.", footer = Answers.STATUSES)
    int show(
            @Parameters(paramLabel = "ORDER_NO") String orderNo,
            @Option(
                            names = "--wait",
                            paramLabel = "SECONDS",
                            defaultValue = "0",
                            description = "Wait while it is accepted.")
                    Duration wait,
            @Mixin Output output,
            @Mixin Remote remote)
            throws IOException {
        var payments = remote.asMerchant().payments();
        String number = Text.number("ORDER_NO", orderNo);
        return Answers.tell(
                wait.isZero() ? payments.get(number).outcome() : payments.await(number, wait), Shown::of, output);
    }

    @Command(name = "list", description = "Lists payments, newest first.")
    void list(
            @Option(names = "--status", paramLabel = "STATUS", description = "accepted, paid, failed or closed.")
                    Payment.@Nullable Status status,
            @Option(names = "--store", paramLabel = "NO", description = "Only this store's.") @Nullable String store,
            @Option(names = "--terminal", paramLabel = "NAME", description = "Only this till's.") @Nullable
                    String terminal,
            @Mixin Newest newest,
            @Mixin Output output,
            @Mixin Remote remote)
            throws IOException {
        var filter = new Payment.Filter();
        Optional.ofNullable(status).ifPresent(filter::status);
        Optional.ofNullable(store).ifPresent(filter::store);
        Optional.ofNullable(terminal).ifPresent(filter::terminal);
        output.many(newest.of(remote.asMerchant().payments().list(filter)), Listed::of);
    }

    @Command(name = "log", description = "Shows a payment's timeline. With --json, also what the provider said.")
    void log(@Parameters(paramLabel = "ORDER_NO") String orderNo, @Mixin Output output, @Mixin Remote remote)
            throws IOException {
        Payment.Log log = remote.asMerchant().payments().log(Text.number("ORDER_NO", orderNo));
        output.report(log, log.timeline());
    }

    @Command(
            name = "close",
            description =
                    "Stops an order. The exit status is the payment's: 3 once it is closed, 0 if it was paid first.",
            footer = Answers.STATUSES)
    int close(@Parameters(paramLabel = "ORDER_NO") String orderNo, @Mixin Output output, @Mixin Remote remote)
            throws IOException {
        return Answers.tell(remote.asMerchant().payments().close(Text.number("ORDER_NO", orderNo)), Shown::of, output);
    }
}
