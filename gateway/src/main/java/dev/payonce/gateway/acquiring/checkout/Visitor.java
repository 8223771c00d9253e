package dev.payonce.gateway.acquiring.checkout;

import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.provider.Provider;
import io.helidon.http.HeaderNames;
import io.helidon.webserver.http.ServerRequest;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a page was opened. It comes from headers, so it decides only what is offered.
 *
 * @param wallet the wallet whose own browser this is, if any
 */
public record Visitor(@Nullable Provider wallet, boolean phone, String address) {
    private static final Pattern PHONE = Pattern.compile("Mobi|Android|iPhone|iPad|HarmonyOS");

    static Visitor of(ServerRequest request) {
        String agent = request.headers().first(HeaderNames.USER_AGENT).orElse("");
        boolean phone = PHONE.matcher(agent).find();
        return new Visitor(phone ? wallet(agent) : null, phone, address(request));
    }

    private static @Nullable Provider wallet(String agent) {
        return Provider.all().stream()
                .filter(provider -> provider.isOwnBrowser(agent))
                .findFirst()
                .orElse(null);
    }

    /** WeChat Pay compares this with the address that it sees, so a payer who forges it only stops their own payment. */
    private static String address(ServerRequest request) {
        String forwarded = request.headers().first(HeaderNames.X_FORWARDED_FOR).orElse("");
        try {
            return InetAddress.ofLiteral(forwarded.split(",", 2)[0].strip()).getHostAddress();
        } catch (IllegalArgumentException _) {
            return ((InetSocketAddress) request.remotePeer().address())
                    .getAddress()
                    .getHostAddress();
        }
    }

    /** The ways to pay from here through a provider that has these flows. One app cannot open another, and any can open our own page. */
    Stream<PaymentOption> ways(Provider provider, Set<Flow> flows) {
        if (wallet != null && !wallet.equals(provider) && !provider.isInHouse()) {
            return Stream.empty();
        }
        Flow best = wallet != null ? Flow.IN_WALLET : phone ? Flow.MOBILE_WEB : Flow.DESKTOP_WEB;
        var qr = new PaymentOption(provider, Flow.QR);
        if (!flows.contains(best)) {
            return Stream.of(qr);
        }
        return phone ? Stream.of(new PaymentOption(provider, best)) : Stream.of(qr, new PaymentOption(provider, best));
    }
}
