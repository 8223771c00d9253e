package dev.payonce.gateway.providers.channel;

import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;

/** The reasons for which a channel, or a call through one, is refused. */
final class ChannelProblems {
    /** Those credentials are another account's than the channel's. */
    static final ProblemCode ACCOUNT_DIFFERS = ProblemCode.conflict("account_differs");

    /** The merchant has no account that takes this provider and flow. */
    static final ProblemCode NO_CHANNEL = ProblemCode.unprocessable("no_channel");

    /** The provider would not exchange the code. */
    static final ProblemCode CODE_REFUSED = ProblemCode.unprocessable("code_refused");

    /** The provider did not answer. Have the payer sign in again. */
    static final ProblemCode PROVIDER_UNREACHABLE = new ProblemCode(Refusal.Kind.SHED, "provider_unreachable");

    private ChannelProblems() {}
}
