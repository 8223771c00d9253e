package dev.payonce.gateway.core.merchant;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.OnCall.send;
import static dev.payonce.gateway.support.Shop.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Tokens;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.OnCall;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@Audited
class MerchantsTest {
    private static final String MERCHANTS = "/v1/admin/merchants";

    private final Http admin = OnCall.adminAt(Stage.FIRST);
    private final String name = "茶馆 " + Tokens.random(8);
    private final String number = Tokens.random(8);

    @Test
    void withNoNumberATakenNameIsRefused() {
        assertThat(Shop.atOnce(4, _ -> admin.post(MERCHANTS, fields("name", name))))
                .map(answer -> answer.get("code"))
                .containsExactlyInAnyOrder(null, "name_taken", "name_taken", "name_taken");
        admin.post(MERCHANTS, fields("merchant_no", number, "name", name + "2")).expect(201);

        admin.post(MERCHANTS, fields("name", name + "2")).expect(409);
    }

    @Test
    void aNumberMakesOneMerchantWhateverItIsCalledLater() {
        String namesake = admin.post(MERCHANTS, fields("name", name)).get("id");
        Map<String, Object> terms = fields("merchant_no", number, "name", name);
        List<Answer> answers = Shop.atOnce(3, _ -> admin.post(MERCHANTS, terms));
        String id = answers.getFirst().get("id");
        assertThat(answers).map(Answer::status).containsExactlyInAnyOrder(201, 200, 200);
        assertThat(answers).map(answer -> answer.get("id")).containsOnly(id).doesNotContain(namesake);
        assertThat(shownToPayers(id)).isEqualTo(name);

        Answer renamed =
                send(admin, "PATCH", MERCHANTS + "/" + id, "name", "West Lake").expect(200);

        eventually(() -> assertThat(shownToPayers(id)).isEqualTo("West Lake"));
        assertThat(admin.get("/v1/admin/changes/" + renamed.get("version")).get("/from/name"))
                .isEqualTo(name);
        assertThat(admin.post(MERCHANTS, terms).expect(200).json()).isEqualTo(renamed.json());
        assertThat(admin.all(MERCHANTS + "?merchant_no=" + number)).containsExactly(renamed.json());
        assertThat(admin.post(MERCHANTS, fields("merchant_no", number, "name", "Other"))
                        .expect(422)
                        .get("field"))
                .isEqualTo("name");
        send(admin, "PATCH", MERCHANTS + "/" + id, "name", "Stale", "if_version", 1)
                .expect(409);
    }

    @Test
    void aMerchantIsGivenANumberOnceAndOnlyThenMayShareAName() {
        admin.post(MERCHANTS, fields("merchant_no", number, "name", name)).expect(201);
        String own = MERCHANTS + "/"
                + admin.post(MERCHANTS, fields("name", name + "2")).get("id");

        send(admin, "PATCH", own, "name", name).expect(409);
        send(admin, "PATCH", own, "merchant_no", number).expect(422);
        send(admin, "PATCH", own, "merchant_no", number + "2", "name", name).expect(200);
        send(admin, "PATCH", own, "merchant_no", number + "2").expect(200);
        send(admin, "PATCH", own, "merchant_no", number + "3").expect(422);
    }

    private static String shownToPayers(String id) {
        return Stage.SECOND
                .areas()
                .acquiring
                .stores
                .of(new MerchantId(Long.parseLong(id)))
                .merchantName();
    }
}
