package dev.payonce.gateway.acquiring.payment;

import static dev.payonce.gateway.core.api.Scope.PAY;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.schema.Values;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.WebUrl;
import dev.payonce.gateway.providers.channel.SignIns;
import java.net.URI;

/** The step before a payment inside a wallet. Neither call records anything. */
@Tag("Wallet sign-in")
public record SignInApi(SignIns signIns) {
    /** The provider has no sign-in, or its channel is not set up for one. */
    private static final ProblemCode NO_SIGN_IN = ProblemCode.unprocessable("no_sign_in");

    /**
     * A payer to be signed in.
     *
     * @param provider The wallet that the payer has open.
     * @param returnUrl Where the wallet's browser comes back to.
     */
    record SignInRequest(
            Provider provider,
            @TextLine(PaymentRequest.MAX_URL_CHARS) String returnUrl) {}

    /**
     * Where a payer signs in.
     *
     * @param url Send the wallet's browser here. It comes back to `return_url` with `code` (WeChat Pay) or `auth_code` (Alipay).
     */
    record SignIn(URI url) {}

    /**
     * A code that tells who a payer is.
     *
     * @param provider The wallet that gave the code.
     * @param flow Whether the code is from a page inside the wallet, or from a mini program.
     * @param code The sign-in code or login code. It works once.
     */
    record PayerIdRequest(
            Provider provider,
            @Values({"in_wallet", "mini_program"}) Flow flow,
            @TextLine(256) String code) {
        @Override
        public String toString() {
            return "[sign-in code]";
        }
    }

    /**
     * Who a payer is at the provider.
     *
     * @param payerId The payer's id at your primary account. Send it with the payment.
     */
    record PayerId(String payerId) {}

    /** Get the URL that signs a payer in, inside their wallet. */
    @Http("POST /v1/sign-ins")
    @Allow(PAY)
    @Refuses(UNPROCESSABLE)
    SignIn createSignIn(MerchantId merchant, SignInRequest request) {
        URI back = WebUrl.parse("return_url", request.returnUrl(), PaymentRequest.MAX_URL_CHARS);
        return new SignIn(signIns.url(merchant, request.provider(), back)
                .orElseThrow(() -> NO_SIGN_IN.refuse(
                        "provider", "This provider has no sign-in, or its channel has no app_secret.")));
    }

    /** Exchange a sign-in code, or a mini program's login code, for `payer_id`. */
    @Http("POST /v1/payer-ids")
    @Allow(PAY)
    @Refuses(UNPROCESSABLE)
    PayerId exchangePayerCode(MerchantId merchant, PayerIdRequest request) {
        return new PayerId(signIns.payerId(merchant, request.provider(), request.flow(), request.code()));
    }
}
