package dev.payonce.gateway.journey;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.payCode;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.UNIONPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.clearing.settlement.Office;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import java.net.URI;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Audited
@Execution(ExecutionMode.CONCURRENT)
class FundingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            WECHAT   | credit          | credit_card CMB_CREDIT 1850 -
            WECHAT   | merchant_coupon | other OTHERS 1665 -, merchant_coupon NOCASH 185 -
            ALIPAY   | credit          | credit_line PCREDIT 1850 -
            ALIPAY   | coupon          | balance ALIPAYACCOUNT 1665 -, coupon COUPON 185 -
            UNIONPAY | credit          | credit_card 02 - -
            """)
    void aScanAndACallbackBothSayHowThePayerPaid(Provider provider, String behaviour, String expected) {
        try (var shop = new Shop(provider)) {
            shop.pay("scanned", "pay_code", payCode(provider, behaviour)).expect(201);
            assertThat(funding(shop.await("scanned", "paid"))).isEqualTo(expected);

            shop.fault(provider, "query", "error", -1);
            Answer shown = shop.qr("shown", provider);
            assertThat(funding(shown)).isEmpty();
            Shop.scan(shown, "behaviour", behaviour).expect(200);
            assertThat(funding(shop.await("shown", "paid"))).isEqualTo(expected);
        }
    }

    @Test
    void theBillSaysItIfNoMessageDid() {
        try (var office = new Office(UNIONPAY)) {
            office.shop.fault(UNIONPAY, "query", "error", -1);
            Shop.scan(office.shop.qr("tea", UNIONPAY), "behaviour", "credit", "callback", "lost")
                    .expect(200);
            office.reconcile();

            assertThat(funding(office.shop.await("tea", "paid"))).isEqualTo("credit_card 02 - -");
        }
    }

    @Test
    void aPayerWhoPrefersCreditPaysWithoutItWhereItIsForbidden() {
        try (var shop = new Shop(WECHAT, ALIPAY)) {
            Map<String, Object> none = fields("forbidden", true);
            assertThat(shop.pay("tea", "credit", none, "pay_code", payCode(WECHAT, "credit"))
                            .expect(422)
                            .get("code"))
                    .isEqualTo("credit_needs_alipay");
            shop.pay("tea", "credit", none, "pay_code", payCode(ALIPAY, "credit"))
                    .expect(201);

            assertThat(funding(shop.await("tea", "paid"))).isEqualTo("balance ALIPAYACCOUNT 1850 -");
            assertThat(shop.trades(WECHAT)).isEmpty();
            assertThat(shop.pay("tea").expect(422).get("field")).isEqualTo("credit");
            String page = shop.pay("web", "credit", none).get("checkout_url");
            assertThat(new Http(URI.create(page), null).get("").text())
                    .contains("alipay")
                    .doesNotContain("wechat");
        }
    }

    @Test
    void senselessTermsNameTheirField() {
        try (var shop = new Shop(ALIPAY)) {
            assertThat(Stream.of(
                            fields("instalments", 5, "fee_borne_by", "payer"),
                            fields("instalments", 3),
                            fields("instalments", 3, "forbidden", true)))
                    .map(terms -> shop.pay("tea", "credit", terms).expect(400).get("field"))
                    .containsExactly("credit.instalments", "credit.fee_borne_by", "credit.forbidden");
        }
    }

    @Test
    void instalmentsThatTheMerchantBearsAreReconciledAndSettledAtTheProvidersFee() {
        try (var office = new Office(ALIPAY).collect("t1")) {
            office.shop.contractFees();
            Shop shop = office.shop;
            office.price(ALIPAY, "2020-01-01", 100).expect(200);
            Answer paid = shop.paid(
                    "ours", ALIPAY, "amount", 100_000, "credit", fields("instalments", 6, "fee_borne_by", "merchant"));
            assertThat(funding(paid)).isEqualTo("credit_line PCREDIT 100000 6");
            Shop.scan(shop.qr(
                    "theirs", ALIPAY, "amount", 100_000, "credit", fields("instalments", 3, "fee_borne_by", "payer")));
            assertThat(shop.await("theirs", "paid").get("/funding/0/source")).isEqualTo("credit_line");
            office.refund("r", "ours", 10_000);

            assertThat(office.items(office.endDay("settled")))
                    .containsExactly(
                            "payment ours 100000 5100 94900",
                            "payment theirs 100000 1000 99000",
                            "refund ours -10000 -510 -9490");
            assertThat(shop.api.all("/v1/discrepancies?limit=9")).isEmpty();
            assertThat(office.payouts()).containsExactly("succeeded 184410");
        }
    }

    private static String funding(Answer payment) {
        return String.join(
                ", ", Office.lines(payment.list("funding"), "source", "provider_code", "amount", "instalments"));
    }
}
