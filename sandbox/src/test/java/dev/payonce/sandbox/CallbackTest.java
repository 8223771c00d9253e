package dev.payonce.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@ParameterizedClass
@ValueSource(strings = {"wechat", "alipay", "unionpay"})
class CallbackTest {
    @AutoClose
    private final Shop shop = new Shop();

    private final Control control = Control.shared();
    private final String number = Control.newNumber();
    private final Merchant merchant;
    private final Merchant.Notice truth;

    CallbackTest(String provider) {
        merchant = Merchant.of(provider, shop);
        truth = new Merchant.Notice(number, merchant.payee, 1990, number);
    }

    @Test
    void isSentAgainUntilAcknowledgedAndThenNoMore() {
        shop.refusals.set(1);
        scan("normal");

        assertThat(List.of(merchant.read(shop.next()), merchant.read(shop.next())))
                .containsOnly(truth);
        shop.staysQuiet();
    }

    @Test
    void aLostOneCanBeSentOnDemand() {
        scan("lost");
        shop.staysQuiet();

        JsonNode delivery = Control.ok(control.post("callbacks", "number", number));

        assertThat(delivery.toString()).isEqualTo(Control.json("status", 200, "body", "success", "acknowledged", true));
        assertThat(merchant.read(shop.next())).isEqualTo(truth);
    }

    @Test
    void aRepeatedOneComesThreeTimes() {
        scan("repeated");

        assertThat(Stream.generate(shop::next).limit(3).map(merchant::read)).containsExactly(truth, truth, truth);
    }

    @Test
    void aLateOneWaits() {
        Instant before = Instant.now();
        scan("late");

        assertThat(merchant.read(shop.next())).isEqualTo(truth);
        assertThat(Instant.now()).isAfter(before.plusMillis(300));
    }

    @Test
    void anEarlyOneComesBeforeTheOrderIsAnswered() {
        merchant.fault("callback", "early", 1, 0);
        merchant.order(number, 1990);

        assertThat(shop.received.stream().map(merchant::read)).containsExactly(truth);
    }

    @Test
    void aProbeIsWronglySignedAndAGoodCopyFollows() {
        scan("probe");
        Shop.Callback probe = shop.next();

        assertThatThrownBy(() -> merchant.read(probe)).isInstanceOf(RuntimeException.class);
        assertThat(merchant.read(shop.next())).isEqualTo(truth);
    }

    @ParameterizedTest
    @CsvSource({"wrong_amount,amountFen", "wrong_payee,payee", "wrong_attach,attach"})
    void aWellSignedLieDiffersInOneField(String lie, String field) {
        scan(lie);

        assertThat(merchant.read(shop.next()))
                .isNotEqualTo(truth)
                .usingRecursiveComparison()
                .ignoringFields(field)
                .isEqualTo(truth);
    }

    @Test
    void aClaimOfPaymentLeavesTheBooksAlone() {
        merchant.order(number, 1990);

        Control.ok(control.post("callbacks", "number", number, "state", "paid"));

        assertThat(merchant.read(shop.next())).isEqualTo(truth);
        assertThat(control.trade(number).path("state").asString()).isEqualTo("unscanned");
    }

    @Test
    void aDeclinedScanSendsNoneAndLeavesTheOrderPayableOnce() {
        String code = merchant.order(number, 1990);

        Control.ok(control.post("scans", "qr_code", code, "behaviour", "decline"));
        shop.staysQuiet();
        Control.ok(control.post("scans", "qr_code", code, "behaviour", "coupon"));

        assertThat(merchant.read(shop.next())).isEqualTo(truth);
        assertThat(control.post("scans", "qr_code", code, "force", true).statusCode())
                .isEqualTo(409);
    }

    private void scan(String callback) {
        Control.ok(
                control.post("scans", "qr_code", merchant.order(number, 1990), "callback", callback, "after_ms", 300));
    }
}
