package dev.payonce.gateway.storedvalue.transfer;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.atOnce;
import static dev.payonce.gateway.support.Shop.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.BankClient;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@Audited
class LocalTransfersTest {
    @AutoClose
    private final Shop shop = new Shop();

    private final BankClient bank = BankClient.of(shop);
    private final List<BankClient> nodes = List.of(bank, bank.at(Stage.SECOND));

    @BeforeEach
    void openAccounts() {
        bank.open("alice", 1000);
        bank.open("bob", 0);
    }

    @Test
    void oneNumberMovesMoneyOnceHoweverItIsRepeated() {
        List<Answer> answers = atOnce(20, i -> nodes.get(i % 2).transfer("rent", "alice", "bob", 1000, "remark", "房租"));

        assertThat(answers).filteredOn(answer -> answer.status() == 201).hasSize(1);
        assertThat(answers).allMatch(answer -> "succeeded".equals(answer.get("status")));
        assertThat(bank.funds("alice")).containsExactly(0L, 0L);
        assertThat(bank.funds("bob")).containsExactly(1000L, 0L);
        eventually(() ->
                assertThat(shop.receiver.all()).anyMatch(event -> event.type().equals("transfer.succeeded")));
        fields(
                        "from_account",
                        "carol",
                        "to_account",
                        "carol",
                        "amount",
                        1,
                        "currency",
                        "USD",
                        "remark",
                        "other",
                        "to_peer",
                        "other")
                .forEach((field, value) -> assertThat(
                                bank.transfer("rent", "alice", "bob", 1000, "remark", "房租", field, value)
                                        .expect(422)
                                        .get("field"))
                        .isEqualTo(field));
        assertThat(bank.cancel("rent").expect(409).get("code")).isEqualTo("already_succeeded");
        assertThat(bank.messages("rent")).isEmpty();
    }

    @Test
    void racingTransfersSpendTheBalanceAndNoCredit() {
        bank.api()
                .post("/v1/accounts", fields("account_no", "carol", "currency", "CNY", "credit_limit", 5000))
                .expect(201);
        bank.transfer("fill", "alice", "carol", 1000).expect(201);

        List<String> codes = atOnce(
                30,
                i -> nodes.get(i % 2)
                        .transfer("t" + i, "carol", "bob", 100)
                        .expect(201)
                        .get("failure_code"));

        assertThat(codes).filteredOn(Objects::nonNull).hasSize(20).containsOnly("insufficient_funds");
        assertThat(bank.funds("bob")).containsExactly(1000L, 0L);
        assertThat(bank.api().all("/v1/transfers?limit=7&status=failed")).hasSize(20);
        assertThat(bank.api().all("/v1/transfers?limit=7"))
                .hasSize(31)
                .last()
                .matches(first -> first.get("transfer_no").asString().equals("fill"));
    }

    @Test
    void transfersInOppositeDirectionsAllSucceed() {
        bank.transfer("half", "alice", "bob", 500).expect(201);
        List<String> names = List.of("alice", "bob");

        assertThat(atOnce(
                        40,
                        i -> nodes.get(i / 2 % 2)
                                .transfer("t" + i, names.get(i % 2), names.get(1 - i % 2), 10)
                                .get("status")))
                .containsOnly("succeeded");
        assertThat(bank.funds("alice")).containsExactly(500L, 0L);
    }

    @Test
    void aDeclineIsRecordedForGoodAndAMistakeIsNot() {
        bank.api()
                .post("/v1/accounts", fields("account_no", "dollars", "currency", "USD"))
                .expect(201);
        assertThat(bank.transfer("t", "nobody", "bob", 1).expect(404).get("field"))
                .isEqualTo("from_account");
        assertThat(bank.transfer("t", "alice", "nobody", 1).expect(404).get("field"))
                .isEqualTo("to_account");
        assertThat(bank.transfer("t", "alice", "alice", 1).expect(400).get("field"))
                .isEqualTo("to_account");
        assertThat(bank.transfer("t", "alice", "dollars", 1).expect(422).get("code"))
                .isEqualTo("currency_mismatch");
        bank.send("t", "alice", "bob", 1).expect(404);
        bank.addPeer().expect(201);
        assertThat(bank.send("t", "alice", "bob", 1).expect(409).get("code")).isEqualTo("peer_disabled");
        bank.api().get("/v1/transfers/t").expect(404);

        bank.api().post("/v1/accounts/alice/freeze", "").expect(200);
        assertThat(bank.transfer("frozen", "alice", "bob", 1).expect(201).get("failure_code"))
                .isEqualTo("account_frozen");
        bank.api().post("/v1/accounts/alice/unfreeze", "").expect(200);
        assertThat(bank.transfer("frozen", "alice", "bob", 1).expect(200).get("status"))
                .isEqualTo("failed");
        bank.api().post("/v1/accounts/bob/close", "").expect(200);
        assertThat(bank.transfer("closed", "alice", "bob", 1).expect(201).get("failure_code"))
                .isEqualTo("payee_closed");
        assertThat(bank.funds("alice")).containsExactly(1000L, 0L);
    }
}
