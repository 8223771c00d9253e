package dev.payonce.gateway.storedvalue.account;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.TestProviders.WECHAT;

import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.operations.audit.Damage;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.LocalDate;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccountAuditTest {
    private static MerchantId merchant;

    @BeforeAll
    static void aTrueHistory() {
        try (var shop = new Shop(WECHAT)) {
            merchant = shop.id;
            var cards = new Cards(shop);
            cards.funded("A", 100, "credit_limit", 5000);
            shop.paid("P", WECHAT, "top_up", fields("account_no", "A"));
            shop.refund("R", "P", 50).expect(201);
            shop.awaitRefund("R", "succeeded");
            cards.spend("S", "A", 3000);
            cards.hold("H", "A", 10).expect(201);
            shop.areas.storedValue.dailyCreditJob.run(shop.id, LocalDate.of(9000, 1, 1));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            sum of its lines        | UPDATE account SET paid_in = paid_in + 1 WHERE true
            sum of its lines        | UPDATE account_line SET held = 1 WHERE line = 1
            past its credit limit   | UPDATE account SET status = 'closed', needs_standing = false WHERE true
            entries in their pool   | DELETE FROM ledger_entry WHERE kind = 'capture'
            entries in their pool   | UPDATE account SET currency = 'JPY' WHERE true
            moved its account once  | DELETE FROM account_adjustment WHERE true
            moved its account once  | UPDATE account_hold SET status = 'released' WHERE hold_no = 'H'
            moved its account once  | UPDATE payment SET status = 'failed' WHERE true
            moved its account once  | UPDATE instruction SET state = 'failed' WHERE refund_no = 'R'
            open hold will expire   | DELETE FROM due_work WHERE subject = 'hold-expiry/H'
            accounts will be billed | DELETE FROM due_work WHERE subject = 'accounts/daily'
            what its account owed   | UPDATE credit_statement SET opening = opening + 1 WHERE true
            what its account owed   | UPDATE account SET fallen_due = 1 WHERE true
            """)
    void damageIsFound(String check, String sql) {
        Damage.isFound(Stage.jdbcUrl(), check, sql + " AND merchant_id = " + merchant);
    }
}
