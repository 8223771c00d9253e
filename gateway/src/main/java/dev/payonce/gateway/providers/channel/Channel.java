package dev.payonce.gateway.providers.channel;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.NextAction;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.Route;
import dev.payonce.gateway.core.instruction.Timing;
import dev.payonce.gateway.infra.limit.Rate;
import dev.payonce.gateway.infra.limit.Throttle;
import dev.payonce.gateway.infra.outbound.NeverSentException;
import dev.payonce.gateway.providers.connector.Connector;
import dev.payonce.gateway.providers.connector.CredentialChecker;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One provider account at one host, with its own bounds and health, so that its troubles stay its own. */
public final class Channel {
    private static final Logger LOG = LoggerFactory.getLogger(Channel.class);

    private final Route route;
    private final ChannelSpec spec;
    private final Tuning tuning;
    private final Connector connector;
    private final Health health = new Health();
    private final Semaphore sends;
    private final Throttle<Route> payCodes;
    private final Throttle<Route> orders;
    private final Throttle<Route> refunds;

    Channel(long id, ChannelSpec spec, Tuning tuning, Connector connector) {
        this.route = new Route(id, spec.provider(), connector.payee());
        this.spec = spec;
        this.tuning = tuning;
        this.connector = connector;
        sends = new Semaphore(tuning.limits().inFlight());
        payCodes = new Throttle<>(Rate.perSecond(tuning.limits().payCodesPerSecond()));
        orders = new Throttle<>(Rate.perSecond(tuning.limits().ordersPerSecond()));
        refunds = new Throttle<>(Rate.perSecond(tuning.limits().refundsPerSecond()));
    }

    public Route route() {
        return route;
    }

    public ChannelSpec spec() {
        return spec;
    }

    public Tuning tuning() {
        return tuning;
    }

    public Timing timing() {
        return tuning.timing();
    }

    public @Nullable Integer feeRateBp() {
        return tuning.feeRateBp();
    }

    public Connector connector() {
        return connector;
    }

    /** Tries the credentials with a harmless query. Empty if they work, or else what is wrong. */
    public Optional<String> check() {
        try {
            return connector instanceof CredentialChecker checker ? checker.check() : Optional.empty();
        } catch (IOException e) {
            return Optional.of("no answer: " + e.getMessage());
        }
    }

    /** As this node sees it. */
    public boolean healthy() {
        if (health.good()) {
            return true;
        }
        health.probe(() -> check().isEmpty());
        return false;
    }

    boolean holds(Route other) {
        return route.provider().equals(other.provider()) && route.payee().equals(other.payee());
    }

    /** Counts a new charge against the provider's rate, if there is room for it. */
    boolean admits(InstructionRequest request) {
        return sends.availablePermits() > 0
                && (request instanceof InstructionRequest.Scan ? payCodes : orders).tryTake(route);
    }

    /** Sends are bounded here. Follow-ups have their own limit in the job queue, so hung sends cannot hold them up. */
    ProviderReport call(NextAction.Step step, Dispatch dispatch) {
        if (step != NextAction.Step.SEND) {
            return exchange(step, dispatch);
        }
        if ((dispatch.instruction().isRepayment() && !refunds.tryTake(route)) || !sends.tryAcquire()) {
            return ProviderReport.of(new Outcome.NotSent("the channel is at its limit"));
        }
        try {
            return exchange(step, dispatch);
        } finally {
            sends.release();
        }
    }

    private ProviderReport exchange(NextAction.Step step, Dispatch dispatch) {
        ProviderReport report;
        try {
            report = ConnectorCalls.make(connector, step, dispatch);
        } catch (NeverSentException e) {
            report = ProviderReport.of(new Outcome.NotSent(String.valueOf(e.getMessage())));
        } catch (IOException e) {
            report = ProviderReport.of(new Outcome.Unknown(String.valueOf(e.getMessage())));
        } catch (RuntimeException e) {
            LOG.error(
                    "The connector of {} failed on {}",
                    spec,
                    dispatch.instruction().no(),
                    e);
            report = ProviderReport.of(new Outcome.Unknown("the connector failed"));
        }
        health.observe(
                switch (report.outcome()) {
                    // Dead credentials get every call rejected. If the calls were at fault, the probe will show it.
                    case Outcome.Unknown _, Outcome.NotSent _, Outcome.Rejected _ -> false;
                    default -> true;
                });
        return report;
    }
}
