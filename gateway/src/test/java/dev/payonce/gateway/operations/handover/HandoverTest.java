package dev.payonce.gateway.operations.handover;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.OnCall.send;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.infra.value.Tokens;
import dev.payonce.gateway.operations.audit.Damage;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.OnCall;
import dev.payonce.gateway.support.Shop;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HandoverTest {
    private static final String HANDOVERS = "/v1/admin/handovers";

    @AutoClose
    private static final OnCall ON_CALL = new OnCall();

    private static final Http LEAVING = ON_CALL.admin;
    private static final Http ARRIVING = ON_CALL.colleague;

    @Test
    void theNextPersonSignsWhatTheySawAndTheNextHandoverStartsFromThere() {
        try (var shop = new Shop(ON_CALL.first, WECHAT)) {
            sign(prepare("noon")).expect(201);
            shop.paid("tea", WECHAT);
            shop.paid("cake", WECHAT, "amount", 3000);
            shop.qr("shown", WECHAT, "amount", 700);
            shop.fault(WECHAT, "refund", "short_balance", -1);
            shop.refund("r1", "tea", 500).expect(201);
            eventually(() -> assertThat(shop.alerts()).contains(Alert.Kind.REFUND_STUCK));
            send(
                            LEAVING,
                            "PUT",
                            "/v1/admin/switches/alert_unknown_seconds",
                            "value",
                            900,
                            "reason",
                            "noisy",
                            "revert_at",
                            OnCall.inAnHour())
                    .expect(200);

            Answer evening = prepare("evening");

            assertThat(evening.json().get("content").propertyNames())
                    .containsSubsequence("changes", "switches", "alerts", "open_money", "figures");
            assertThat(lines(evening, "/changes/data", "rule"))
                    .contains("alert_unknown_seconds")
                    .doesNotContain("channel/wechat/main");
            assertThat(lines(evening, "/switches", "name", "value", "normal"))
                    .contains("alert_unknown_seconds 900 300")
                    .noneMatch(line -> line.startsWith("alert_backlog"));
            assertThat(lines(evening, "/expiring", "rule")).containsExactly("alert_unknown_seconds");
            assertThat(lines(evening, "/alerts/data", "kind")).contains("refund_stuck");
            assertThat(lines(evening, "/open_money", "kind", "count", "amount"))
                    .containsExactly("refund 1 500", "awaiting_payer 1 700");
            assertThat(lines(evening, "/figures/data", "type", "count", "amount"))
                    .containsExactly("payment.paid 2 4850");

            shop.paid("late", WECHAT, "amount", 100);
            send(LEAVING, "PATCH", "/v1/admin/merchants/" + shop.id + "/channels/wechat/main", "enabled", false)
                    .expect(200);
            Answer signed = sign(evening).expect(201);
            assertThat(signed.get("signed_by")).isEqualTo(OnCall.actor(ARRIVING));
            assertThat(signed.json().get("content")).isEqualTo(evening.json().get("content"));

            Answer night = prepare("night");
            assertThat(night.get("/content/from")).isEqualTo(evening.get("/content/to"));
            assertThat(lines(night, "/changes/data", "rule"))
                    .contains("channel/wechat/main")
                    .doesNotContain("alert_unknown_seconds");
            assertThat(lines(night, "/disabled_channels", "provider", "name")).containsExactly("wechat main");
            assertThat(lines(night, "/figures/data", "type", "count", "amount")).containsExactly("payment.paid 1 100");
            assertThat(LEAVING.get("/v1/admin/handover").json().get("open_money"))
                    .isEqualTo(night.json().at("/content/open_money"));
        }
    }

    @Test
    void ofHandoversFromTheSameStartOnlyOneIsSigned() {
        List<Answer> rivals = List.of(prepare("one"), prepare("other"));

        List<Answer> answers = Shop.atOnce(2, i -> sign(rivals.get(i)));

        assertThat(answers).map(Answer::status).containsExactlyInAnyOrder(201, 409);
        assertThat(LEAVING.all(HANDOVERS + "?limit=1").subList(0, 2))
                .map(each -> each.get("status").asString())
                .containsExactlyInAnyOrder("signed", "superseded");
    }

    @Test
    void aSignatureNeedsTheDigestAndAnotherPersonAndIsGivenOnce() {
        Answer once = prepare("once");
        String path = HANDOVERS + "/once/sign";
        assertThat(LEAVING.post(HANDOVERS, fields("handover_no", "once", "note", "Quiet."))
                        .expect(200)
                        .json())
                .isEqualTo(once.json());
        LEAVING.post(HANDOVERS, fields("handover_no", "once", "note", "Busy.")).expect(422);

        assertThat(ARRIVING.post(path, fields("digest", "0".repeat(64)))
                        .expect(422)
                        .get("field"))
                .isEqualTo("digest");
        LEAVING.post(path, fields("digest", once.get("digest"))).expect(403);
        sign(once).expect(201);
        sign(once).expect(200);
        assertThat(OnCall.adminAt(ON_CALL.first)
                        .post(path, fields("digest", once.get("digest")))
                        .expect(409)
                        .get("code"))
                .isEqualTo("handed_over");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            UPDATE handover SET note = 'All well.'
            UPDATE handover SET content = replace(content, '"count":', '"count": ')
            DELETE FROM rule_change; DELETE FROM rule_state; UPDATE rule_change_head SET id = 0, hash = ''
            """)
    void aChangedHandoverOrARecordCutBackBehindItIsFound(String damage) {
        prepare(Tokens.random(8));

        Damage.isFound(ON_CALL.jdbcUrl, "Every handover", damage);
    }

    private static Answer prepare(String number) {
        return LEAVING.post(HANDOVERS, fields("handover_no", number, "note", "Quiet."))
                .expect(201);
    }

    private static Answer sign(Answer handover) {
        return ARRIVING.post(
                HANDOVERS + "/" + handover.get("handover_no") + "/sign", fields("digest", handover.get("digest")));
    }

    private static List<String> lines(Answer handover, String list, String... fields) {
        return handover.json()
                .requiredAt("/content" + list)
                .valueStream()
                .map(item -> Arrays.stream(fields)
                        .map(field -> item.required(field).asString())
                        .collect(Collectors.joining(" ")))
                .toList();
    }
}
