package dev.payonce.gateway.clearing.reconciliation;

import static dev.payonce.gateway.clearing.reconciliation.Office.plant;
import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.atOnce;
import static dev.payonce.gateway.support.TestProviders.UNIONPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http.Answer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

@Audited
@Execution(CONCURRENT)
class QueueTest {
    @ParameterizedTest
    @CsvSource({"ours_stands, -1850, 0", "to_merchant, -1900, 0", "written_off, -1850, -50"})
    void aResolutionClearsTheDifferenceOnceAndFreesThePayment(String outcome, long merchant, long writeOffs) {
        try (var office = new Office(WECHAT)) {
            office.reconcileDay(WECHAT, plant("amount", office.paid("tea", WECHAT), "amount", 1900));
            JsonNode found = office.discrepancies("open").getFirst();
            assertThat(office.disputed()).containsExactly("tea");
            assertThat(office.balance("suspense")).isEqualTo(-50);

            List<Answer> answers = atOnce(3, _ -> office.resolve(found, outcome));

            assertThat(answers).extracting(Answer::status).containsExactlyInAnyOrder(201, 200, 200);
            assertThat(office.resolve(found, outcome, "resolved_by", "Audit")
                            .expect(409)
                            .get("detail"))
                    .contains("by Finance");
            assertThat(office.disputed()).isEmpty();
            assertThat(office.balance("suspense")).isZero();
            assertThat(office.balance("merchant")).isEqualTo(merchant);
            assertThat(office.balance("write_offs")).isEqualTo(writeOffs);
        }
    }

    @Test
    void aResolutionNeedsANameAndAReasonAndIsOnlyForItsMerchant() {
        try (var office = new Office(WECHAT);
                var stranger = new Office()) {
            office.reconcileDay(WECHAT, plant("theirs_only", null));
            JsonNode found = office.discrepancies("open").getFirst();

            assertThat(office.resolve(found, "written_off", "resolved_by", " ")
                            .expect(400)
                            .get("field"))
                    .isEqualTo("resolved_by");
            assertThat(office.resolve(found, "written_off", "reason", "")
                            .expect(400)
                            .get("field"))
                    .isEqualTo("reason");
            assertThat(office.resolve(found, "written_off", "provider_fee", 1)
                            .expect(400)
                            .get("field"))
                    .isEqualTo("provider_fee");
            office.resolve(found, "healed").expect(400);
            stranger.resolve(found, "written_off").expect(404);
            stranger.api
                    .get("/v1/bills/" + found.required("bill_id").asLong() + "/file")
                    .expect(404);

            assertThat(office.queue()).containsExactly("open theirs_only 994");
        }
    }

    @Test
    void notesAndOwnersAreAddedAndNothingCanBeChanged() {
        try (var office = new Office(WECHAT)) {
            office.reconcileDay(WECHAT, plant("theirs_only", null));
            JsonNode found = office.discrepancies("open").getFirst();
            String notes = "/v1/discrepancies/" + found.required("id").asLong() + "/notes";

            office.api.post(notes, fields("author", "Finance")).expect(400);
            office.api
                    .post(notes, fields("author", "Finance", "owner", "Support"))
                    .expect(200);
            office.api.post(notes, fields("author", "Support", "owner", "财务")).expect(200);
            Answer noted = office.api
                    .post(notes, fields("author", "财务", "text", "'; 已致电 <b>"))
                    .expect(200);
            office.resolve(found, "written_off").expect(201);

            assertThat(noted.get("owner")).isEqualTo("财务");
            assertThat(noted.get("/notes/2/text")).isEqualTo("'; 已致电 <b>");
            for (String table :
                    List.of("bill", "bill_chunk", "confirmation", "discrepancy", "discrepancy_note", "resolution")) {
                assertThatThrownBy(() ->
                                office.shop.areas.infra.database.with(handle -> handle.execute("DELETE FROM " + table)))
                        .hasMessageContaining("append-only");
            }
        }
    }

    @Test
    void aChargebackThatNamesOnlyATraceDisputesItsPayment() {
        try (var office = new Office(UNIONPAY)) {
            String number = office.paid("tea", UNIONPAY);
            office.reconcileDay(UNIONPAY);

            office.reconcileDay(UNIONPAY, plant("adjustment", number, "amount", -1850));

            assertThat(office.queue()).containsExactly("open adjustment -1850");
            assertThat(office.disputed()).containsExactly("tea");
            office.assertBooksAgree(UNIONPAY);
        }
    }
}
