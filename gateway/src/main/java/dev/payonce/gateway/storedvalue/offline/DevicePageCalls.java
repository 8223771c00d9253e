package dev.payonce.gateway.storedvalue.offline;

import dev.payonce.gateway.infra.http.RequestParts;
import dev.payonce.gateway.infra.schema.RecordReader;
import dev.payonce.gateway.infra.schema.Text;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.wallet.Links;
import dev.payonce.gateway.storedvalue.wallet.WalletPage;
import io.helidon.webserver.http.HttpRouting;
import io.helidon.webserver.http.ServerRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** The calls with which the payer's page enrols its device, keeps up with it and turns it off. */
public record DevicePageCalls(WalletPage page, Devices devices, InstantSource clock) {
    private static final String DEVICES = WalletPage.PATH + "/devices";

    /** {@code now} lets the phone correct its clock, and {@code offer} is the allowance that a new device would get. */
    private record Standing(
            Instant now, long offer, @Nullable DeviceView device) {}

    public void register(HttpRouting.Builder routing) {
        routing.post(DEVICES, page.admitted(this::enrol))
                .get(DEVICES + "/{device_no}", page.linked(this::standing))
                .post(
                        DEVICES + "/{device_no}/retire",
                        page.linked((account, request) -> devices.retire(account, number(request))));
    }

    private DeviceView enrol(Links.Admitted link, ServerRequest request) {
        try {
            Enrolment enrolment = RecordReader.of(Enrolment.class).read(RequestParts.body(request));
            DeviceView device =
                    devices.enrol(link.account(), link.linkNo(), enrolment).resource();
            // A revocation of the link during the enrolment may have looked for its devices too early.
            return page.links().get(link.account(), link.linkNo()).revokedAt() == null
                    ? device
                    : devices.revoke(link.account().merchant(), device.deviceNo());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Standing standing(AccountId account, ServerRequest request) {
        return new Standing(
                clock.instant(),
                devices.offer(account),
                devices.find(account, number(request)).orElse(null));
    }

    private static String number(ServerRequest request) {
        return Text.number("device_no", request.path().pathParameters().get("device_no"));
    }
}
