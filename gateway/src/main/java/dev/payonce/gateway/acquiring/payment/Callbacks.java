package dev.payonce.gateway.acquiring.payment;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.alert.Alerts;
import dev.payonce.gateway.core.instruction.InstructionKind;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.InstructionTable;
import dev.payonce.gateway.core.instruction.Lifecycle;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.DatabaseFailure;
import dev.payonce.gateway.infra.database.Lookup;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.channel.Channel;
import dev.payonce.gateway.providers.channel.Channels;
import dev.payonce.gateway.providers.connector.CallbackReader;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes providers' callbacks as evidence. The provider is told that one is stored only after its commit. */
public final class Callbacks {
    private static final Logger LOG = LoggerFactory.getLogger(Callbacks.class);

    private final Channels channels;
    private final Lookup<InstructionNo, InstructionTable.Purpose> purposes;
    private final Lifecycle<?> payments;
    private final Lifecycle<?> payouts;
    private final Commits commits;
    private final InstantSource clock;

    public Callbacks(
            Channels channels,
            Database database,
            Lifecycle<?> payments,
            Lifecycle<?> payouts,
            Commits commits,
            InstantSource clock) {
        this.channels = channels;
        this.purposes = InstructionTable.purposes(database);
        this.payments = payments;
        this.payouts = payouts;
        this.commits = commits;
        this.clock = clock;
    }

    /** Returns the provider's own form of acknowledgement, or of refusal if it should send the callback again. */
    public Reply receive(MerchantId merchant, long channelId, Map<String, String> headers, byte[] body) {
        Channel channel = channels.find(merchant, channelId).orElseThrow(() -> Refusal.notFound("such channel"));
        if (!(channel.connector() instanceof CallbackReader connector)) {
            throw Refusal.notFound("such channel");
        }
        try {
            Optional<ProviderReport> report = connector.readCallback(headers, body);
            report.ifPresent(genuine -> store(merchant, channel, genuine));
            return connector.acknowledge(report.isPresent());
        } catch (IOException | DatabaseFailure e) {
            LOG.warn("A callback on channel {} is refused for now: {}", channelId, e.getMessage());
            return connector.acknowledge(false);
        }
    }

    private void store(MerchantId merchant, Channel channel, ProviderReport report) {
        ReportedTerms echo = report.echo();
        // A message that names no account speaks for the one whose keys it was checked with.
        String payee = requireNonNullElse(echo.payee(), channel.route().payee());
        var bound = new ProviderReport(
                report.outcome(),
                new ReportedTerms(echo.number(), payee, echo.amount(), echo.reference()),
                report.raw());
        InstructionNo no = InstructionNo.parse(String.valueOf(echo.number())).orElse(null);
        if (no == null || !deliver(merchant, no, bound)) {
            var change = new Change();
            String subject = channel.spec() + "/" + echo.number();
            String detail = "callback for no number of ours: " + report.raw();
            Alerts.raise(change, new Alert(merchant, Alert.Kind.DISCREPANCY, subject, detail, clock.instant()));
            commits.commit(change);
        }
    }

    private boolean deliver(MerchantId merchant, InstructionNo no, ProviderReport report) {
        List<InstructionTable.Purpose> found = purposes.rows(no);
        if (found.isEmpty()) {
            return false;
        }
        Lifecycle<?> lifecycle = found.getFirst().kind() == InstructionKind.PAYOUT ? payouts : payments;
        return lifecycle.calledBack(merchant, found.getFirst().reference(), no, report);
    }
}
