package dev.payonce.gateway.app.cli;

import dev.payonce.client.Outcome;
import dev.payonce.client.Pending;
import dev.payonce.client.Refund;
import dev.payonce.client.Refunds;
import dev.payonce.gateway.infra.schema.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "refund", description = "Makes, shows and lists refunds.")
final class RefundCommands {
    private record Shown(
            String refundNo,
            String orderNo,
            Refund.Status status,
            String amount,
            @Nullable String acceptedAt,
            @Nullable String failureCode,
            @Nullable String reason) {
        static Shown of(Refund refund) {
            return new Shown(
                    refund.refundNo(),
                    refund.orderNo(),
                    refund.status(),
                    Answers.price(refund.amount(), refund.currency()),
                    Answers.time(refund.acceptedAt()),
                    refund.failureCode(),
                    refund.reason());
        }
    }

    @Command(
            name = "create",
            description = "Refunds all or part of a payment. Safe to repeat.",
            footer = Answers.STATUSES)
    int create(
            @Parameters(paramLabel = "REFUND_NO", description = "Your number. It is paid at most once.")
                    String refundNo,
            @Parameters(paramLabel = "AMOUNT", description = "In minor units: 850 is 8.50 yuan.") long amount,
            @Option(names = "--order", paramLabel = "ORDER_NO", required = true, description = "The payment.")
                    String orderNo,
            @Option(names = "--reason", paramLabel = "TEXT", description = "Why.") @Nullable String reason,
            @Option(
                            names = "--wait",
                            paramLabel = "SECONDS",
                            defaultValue = "30",
                            description = "How long to wait for the outcome. Default: 30.")
                    Duration wait,
            @Mixin Output output,
            @Mixin Remote remote)
            throws IOException {
        Refunds refunds = remote.asMerchant().refunds();
        var request = new Refund.Request(refundNo, orderNo, amount);
        Optional.ofNullable(reason).ifPresent(request::reason);
        Outcome<Refund> outcome = refunds.create(request);
        boolean follow = outcome instanceof Pending<Refund> && wait.isPositive();
        return Answers.tell(follow ? refunds.await(refundNo, wait) : outcome, Shown::of, output);
    }

    @Command(name = "show", description = "Shows one refund.", footer = Answers.STATUSES)
    int show(@Parameters(paramLabel = "REFUND_NO") String refundNo, @Mixin Output output, @Mixin Remote remote)
            throws IOException {
        Refund refund = remote.asMerchant().refunds().get(Text.number("REFUND_NO", refundNo));
        return Answers.tell(refund.outcome(), Shown::of, output);
    }

    @Command(name = "list", description = "Lists refunds, newest first.")
    void list(
            @Option(names = "--order", paramLabel = "ORDER_NO", description = "Only this payment's.") @Nullable
                    String orderNo,
            @Mixin Newest newest,
            @Mixin Output output,
            @Mixin Remote remote)
            throws IOException {
        Refunds refunds = remote.asMerchant().refunds();
        output.many(newest.of(orderNo == null ? refunds.list() : refunds.listOfOrder(orderNo)), Shown::of);
    }
}
