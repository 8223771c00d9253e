package dev.payonce.gateway.api;

import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.offline.DeviceView;
import dev.payonce.gateway.storedvalue.offline.Devices;
import dev.payonce.gateway.storedvalue.wallet.Links;
import dev.payonce.gateway.storedvalue.wallet.Wallet;
import io.helidon.webserver.http.HttpRouting;
import io.helidon.webserver.http.ServerRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The calls with which the payer's page enrols its device, keeps up with it and turns it off. */
public record OfflineCardRoutes(CardRoutes card, Devices devices, InstantSource clock) {
    private static final String DEVICES = Wallet.PAGE + "/devices";

    /** {@code now} lets the phone correct its clock, and {@code offer} is the allowance that a new device would get. */
    private record Standing(
            Instant now, long offer, @Nullable DeviceView device) {}

    public void register(HttpRouting.Builder routing) {
        routing.post(DEVICES, card.admitted(this::enrol))
                .get(DEVICES + "/{device_no}", card.linked(this::standing))
                .post(
                        DEVICES + "/{device_no}/retire",
                        card.linked((account, request) -> devices.retire(account, number(request))));
    }

    private DeviceView enrol(Links.Admitted link, ServerRequest request) {
        try {
            var body = new Body(Call.read(request), Set.of("device_no", "public_key", "allowance"));
            DeviceView device = devices.enrol(OfflineRoutes.enrolment(body, link.account(), link.linkNo()))
                    .resource();
            // A revocation of the link during the enrolment may have looked for its devices too early.
            return card.wallet().links.get(link.account(), link.linkNo()).revokedAt() == null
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
