package dev.payonce.gateway.providers.channel;

import dev.payonce.gateway.core.instruction.Counterparties;
import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.EvidenceLog;
import dev.payonce.gateway.core.instruction.InHouseAnswer;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.NextAction;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.Route;
import dev.payonce.gateway.core.instruction.Timing;
import dev.payonce.gateway.core.metrics.ChannelName;
import dev.payonce.gateway.core.metrics.Hop;
import dev.payonce.gateway.core.metrics.Metrics;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.connector.InHouse;
import java.time.Duration;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Chooses channels. A new charge may go to any of its provider's. Once it may have left, it stays with that account:
 * only another host of the same account will do.
 */
public record Routing(Channels channels, Metrics metrics) implements Counterparties {
    private static final Logger LOG = LoggerFactory.getLogger(Routing.class);

    /** The first healthy channel with room. Unhealthy ones are used only when there is no healthy one. */
    public Channel choose(MerchantId merchant, Provider provider, InstructionRequest request) {
        requireFlow(provider, request);
        List<Channel> candidates = enabled(merchant, provider);
        if (candidates.isEmpty()) {
            throw noChannel(provider, "", request instanceof InstructionRequest.Scan ? "pay_code" : "provider");
        }
        return firstWithRoom(tied(request) ? primaryAccount(candidates) : candidates, request)
                .orElseThrow(() -> Refusal.shed("Every channel to " + provider.name() + " is at its limit."));
    }

    /** An in-house provider's channel in this currency. Issuing a pay code has opened it, so a guess at one opens nothing. */
    public Channel inHouse(MerchantId merchant, Provider provider, Currency currency, InstructionRequest request) {
        requireFlow(provider, request);
        boolean scan = request instanceof InstructionRequest.Scan;
        return (scan
                        ? channels.findInHouse(merchant, provider, currency)
                        : Optional.of(channels.openInHouse(merchant, provider, currency)))
                .filter(channel -> channel.spec().enabled())
                .orElseThrow(() -> noChannel(provider, " in " + currency, scan ? "pay_code" : "provider"));
    }

    /** An in-house provider's answer to an instruction that is routed to it and not yet recorded. */
    public InHouseAnswer answer(Dispatch draft) {
        return ((InHouse) own(draft.instruction()).connector()).answer(draft);
    }

    private void requireFlow(Provider provider, InstructionRequest request) {
        if (request instanceof InstructionRequest.Order order
                && !channels.protocol(provider).flows().contains(order.flow())) {
            throw Refusal.invalid("flow", Names.of(order.flow()) + " is not offered by " + provider.name());
        }
    }

    /** A host of the first enabled account, which is the one that signs payers in, takes their orders and pays out. */
    public Channel primary(MerchantId merchant, Provider provider) {
        List<Channel> hosts = primaryAccount(enabled(merchant, provider));
        if (hosts.isEmpty()) {
            throw noChannel(provider, "", "provider");
        }
        return hosts.stream().filter(Channel::healthy).findFirst().orElse(hosts.getFirst());
    }

    @Override
    public Optional<Route> standby(Instruction charge, Set<Long> tried) {
        List<Channel> untried = enabled(charge.no().merchant(), charge.route().provider()).stream()
                .filter(channel -> !tried.contains(channel.route().channel()))
                .filter(channel -> !tied(charge.request()) || channel.holds(charge.route()))
                .toList();
        return firstWithRoom(untried, charge.request()).map(Channel::route);
    }

    @Override
    public ProviderReport call(NextAction.Step step, Dispatch dispatch) {
        Instruction instruction = dispatch.instruction();
        Channel own = own(instruction);
        boolean newCharge = step == NextAction.Step.SEND && instruction.isCharge();
        Channel channel = newCharge || own.healthy()
                ? own
                : channels.of(instruction.channelOwner()).stream()
                        .filter(other -> other.holds(instruction.route()) && other.healthy())
                        .findFirst()
                        .orElse(own);
        long startNanos = System.nanoTime();
        ProviderReport report = channel.call(step, dispatch);
        observe(channel, instruction, step, report.outcome(), Duration.ofNanos(System.nanoTime() - startNanos));
        return report;
    }

    /** Only the outcome's first word is used: the rest may quote the provider, and is kept as evidence. */
    private void observe(
            Channel channel, Instruction instruction, NextAction.Step step, Outcome outcome, Duration took) {
        String word = EvidenceLog.describe(outcome).split(":", 2)[0];
        var name = new ChannelName(
                channel.route().channel(),
                instruction.channelOwner().value(),
                channel.route().provider(),
                channel.spec().name());
        if (step == NextAction.Step.SEND) {
            metrics.call(name, Hop.PROVIDER, step, word, took, Timing.ANSWER_WAIT);
        } else {
            metrics.call(name, Hop.FOLLOW_UP, step, word, took, channel.timing().hardLimit());
        }
        if (outcome instanceof Outcome.Unknown || outcome instanceof Outcome.NotSent) {
            LOG.info(
                    "The {} of {} through {} ended as {} after {} ms",
                    Names.of(step),
                    instruction.no(),
                    channel.spec(),
                    word,
                    took.toMillis());
        }
    }

    @Override
    public Timing timing(Instruction instruction) {
        return own(instruction).timing();
    }

    private Channel own(Instruction instruction) {
        return channels.find(instruction.channelOwner(), instruction.route().channel())
                .orElseThrow();
    }

    private List<Channel> enabled(MerchantId merchant, Provider provider) {
        return channels.of(
                merchant,
                channel ->
                        channel.spec().enabled() && channel.route().provider().equals(provider));
    }

    /** A payer's id belongs to one account's app, and means nothing to another's. */
    private static boolean tied(InstructionRequest request) {
        return request instanceof InstructionRequest.Order order
                && order.payer().id() != null;
    }

    private static List<Channel> primaryAccount(List<Channel> enabled) {
        return enabled.stream()
                .filter(channel -> channel.holds(enabled.getFirst().route()))
                .toList();
    }

    private static Refusal noChannel(Provider provider, String qualifier, String field) {
        String message = "This merchant takes no payments through " + provider.name() + qualifier + ".";
        return ChannelProblems.NO_CHANNEL.refuse(field, message);
    }

    private static Optional<Channel> firstWithRoom(List<Channel> candidates, InstructionRequest request) {
        List<Channel> healthy = candidates.stream().filter(Channel::healthy).toList();
        return (healthy.isEmpty() ? candidates : healthy)
                .stream().filter(channel -> channel.admits(request)).findFirst();
    }
}
