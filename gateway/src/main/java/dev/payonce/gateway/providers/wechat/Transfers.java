package dev.payonce.gateway.providers.wechat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.Outcome.Hinted;
import dev.payonce.gateway.core.instruction.Outcome.Waiting;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Recipient;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** Payouts, which WeChat Pay calls transfer bills. The recipient has to confirm each in the wallet. */
record Transfers(Credentials credentials, Api api, ProviderKeys keys, URI callbackUrl) {
    private static final String BILLS = "/v3/fund-app/mch-transfer/transfer-bills";

    /** The limit is 32 characters, which a remark already keeps to. */
    private static final int MAX_REMARK_BYTES = 96;

    Reply send(Dispatch dispatch) throws IOException {
        Instruction payout = dispatch.instruction();
        Recipient recipient = requireNonNull(dispatch.recipient());
        String remark = Requests.fit(dispatch.subject(), MAX_REMARK_BYTES);
        ObjectNode body = Json.MAPPER
                .createObjectNode()
                .put("appid", credentials.mainApp.id)
                .put("out_bill_no", payout.no().value())
                .put("transfer_scene_id", credentials.scene.name())
                .put("openid", recipient.account())
                .put("transfer_amount", payout.amount().minor())
                .put("transfer_remark", remark)
                .put("notify_url", callbackUrl.toString())
                .putPOJO("transfer_scene_report_infos", credentials.scene.report(remark));
        if (recipient.name() == null) {
            return api.post(BILLS, body);
        }
        ProviderKeys.Named provider = keys.forEncryption();
        body.put("user_name", provider.key().encrypt(recipient.name().getBytes(UTF_8)));
        return api.post(BILLS, body, provider.serial());
    }

    /** The action holds the arguments of the wallet's {@code requestMerchantTransfer}, under WeChat's own names. */
    ProviderReport readAnswer(Message answer) {
        if (answer.word("state").equals("SUCCESS")) {
            // This answer names no amount.
            return answer.report(new Hinted(null));
        }
        String confirmation = answer.text("package_info");
        Map<String, String> action = confirmation == null
                ? Map.of()
                : Map.of("mchId", credentials.mchId, "appId", credentials.mainApp.id, "package", confirmation);
        return States.transfer(answer, new Waiting(action));
    }

    Reply query(Instruction payout) throws IOException {
        return api.get(BILLS + "/out-bill-no/" + payout.no());
    }

    /** A query does not bring the recipient's confirmation parameters. Only sending again does. */
    static ProviderReport readQuery(Instruction payout, Message answer) {
        return States.transfer(answer, payout.progress().action().isEmpty() ? new Hinted(null) : new Waiting());
    }
}
