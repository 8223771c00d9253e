package dev.payonce.gateway.infra.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.support.Stage;
import java.time.DayOfWeek;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class SelectTest {
    private static final Database DATABASE = Database.open(Stage.newDatabase());
    private static final MerchantId MERCHANT = new MerchantId(7);

    private record Id(MerchantId merchant, String orderNo) {}

    private record Sale(
            Id id, Money amount, DayOfWeek soldOn, @Nullable Long fee) {}

    @AfterAll
    static void close() {
        DATABASE.close();
    }

    private static Select sale(@Nullable String orderNo) {
        return DATABASE.select("""
                SELECT ? AS merchant_id, ?::text AS order_no, 850 AS amount, 'CNY' AS currency,
                       ?::text AS sold_on, NULL::bigint AS fee""", MERCHANT, orderNo, DayOfWeek.MONDAY);
    }

    @Test
    void aRecordIsReadFromTheColumnsThatAreNamedLikeItsComponents() {
        assertThat(sale("A1").one(Row.into(Sale.class)))
                .isEqualTo(new Sale(new Id(MERCHANT, "A1"), Money.fen(850), DayOfWeek.MONDAY, null));
    }

    @Test
    void aGivenValueTakesThePlaceOfAColumn() {
        Sale sale = sale("A1").one(row -> row.with("fee", 5L).as(Sale.class));
        assertThat(sale.fee()).isEqualTo(5L);
        assertThatThrownBy(() -> sale("A1").one(row -> row.with("fees", 5L).as(Sale.class)))
                .hasMessageContaining("lacks one of [fees]");
    }

    @Test
    void aComponentThatIsNotNullableRefusesNull() {
        assertThatThrownBy(() -> sale(null).one(Row.into(Sale.class))).hasMessage("order_no");
    }

    @Test
    void aPageHasACursorOnlyIfMoreRowsFollow() {
        Select three = DATABASE.select("SELECT n FROM generate_series(1, ?) n ORDER BY n", 3);
        assertThat(three.page(2, row -> row.text("n"), n -> n)).isEqualTo(new Page<>(List.of("1", "2"), "2"));
        assertThat(three.page(3, row -> row.text("n"), n -> n)).isEqualTo(Page.whole(List.of("1", "2", "3")));
    }
}
