package dev.payonce.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnionpayTest {
    @AutoClose
    private final Shop shop = new Shop();

    private final Control control = Control.shared();
    private final String number = Control.newNumber();
    private final UnionpayMerchant merchant = new UnionpayMerchant(control, Control.newNumber(), shop.url());

    @Test
    void theSameOrderIdWithAnotherTimeIsASecondTransaction() {
        String sale = merchant.paid(100);
        String earlier = UnionpayMerchant.time(Duration.ofMinutes(-5));

        assertThat(merchant.call("00", "00", sale, "txnTime", earlier)).containsEntry("respCode", "34");
        merchant.call("01", "06", sale, "txnTime", earlier, "txnAmt", "100", "qrNo", merchant.payCode("pay"));
        assertThat(control.trades("number=" + sale).findValuesAsString("charged"))
                .containsExactly("100", "100");
    }

    @Test
    void aQrCodeDiesAtItsPayTimeout() {
        String timeout = UnionpayMerchant.time(Duration.ofSeconds(-1));
        String code = merchant.call("01", "07", number, "txnAmt", "100", "payTimeout", timeout)
                .get("qrCode");

        assertThat(control.post("scans", "qr_code", code).body()).contains("expired");
        assertThat(merchant.query(number)).isEqualTo("34");
    }

    @Test
    void aVoidIsForTheWholeAmountAndIsNotifiedAsItsOwnTransaction() {
        merchant.paid(100);
        String queryId = Control.form(shop.next().body()).get("queryId");

        assertThat(merchant.call("31", "00", number, "txnAmt", "99", "origQryId", queryId))
                .containsEntry("respCode", "36");
        String voidId = merchant.call("31", "00", number, "txnAmt", "100", "origQryId", queryId)
                .get("queryId");

        assertThat(merchant.verified(Control.form(shop.next().body())))
                .containsEntry("txnType", "31")
                .containsEntry("orderId", number)
                .containsEntry("origQryId", queryId);
        assertThat(merchant.call("00", "02", number, "queryId", voidId)).containsEntry("txnType", "31");
        assertThat(merchant.call("04", "00", "refund01", "txnAmt", "1", "origQryId", queryId))
                .containsEntry("respCode", "45");
    }

    @Test
    void aRotationBringsANewSignerUnderTheSameChain() {
        String before = merchant.call("00", "00", number).get("signPubKeyCert");

        Control.ok(control.post("rotations", "payee", merchant.payee));

        assertThat(merchant.call("00", "00", number).get("signPubKeyCert"))
                .isNotEqualTo(before)
                .contains("\r\n");
    }

    @ParameterizedTest
    @CsvSource({"half_answer,fixed content-length", "junk,Invalid status line", "drop,no bytes"})
    void aBrokenLineBreaksWhereItIsMeantTo(String fault, String complaint) {
        merchant.fault("query", fault, 1, 0);

        assertThatThrownBy(() -> merchant.query(number)).hasMessageContaining(complaint);
        assertThat(merchant.query(number)).isEqualTo("34");
    }

    @Test
    void aFieldChangedAfterSigningIsRefused() {
        Map<String, String> request = merchant.request("01", "07", number, "txnAmt", "100");
        request.put("txnAmt", "1");

        assertThat(merchant.send(request)).containsEntry("respCode", "11");
        assertThat(control.trades("number=" + number)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "orderId,has-a-dash",
        "txnAmt,1.00",
        "txnAmt,0",
        "txnTime,20200101000000",
        "version,5.0.0",
        "certId,1",
        "reqReserved,''"
    })
    void aMalformedOrderIsRefusedByName(String field, String value) {
        assertThat(merchant.call("01", "07", number, "txnAmt", "100", field, value)
                        .get("respMsg"))
                .contains(field);
        assertThat(control.trades("payee=" + merchant.payee)).isEmpty();
    }
}
