package dev.payonce.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ControlApiTest {
    private final Control control = Control.shared();

    @ParameterizedTest
    @CsvSource({
        "wechat,key,api_v3_key app_id app_secret mch_id private_key public_key public_key_id serial_no",
        "wechat,certificate,api_v3_key app_id app_secret mch_id private_key serial_no",
        "alipay,key,alipay_public_key app_id private_key seller_id",
        "alipay,certificate,alipay_certificate alipay_root_certificate app_certificate app_id private_key seller_id",
        "unionpay,key,environment intermediate_certificate mer_id pkcs12 pkcs12_password root_certificate"
    })
    void enrolmentIsRepeatableAndNamesItsCredentials(String provider, String mode, String names) {
        String name = Control.newNumber();
        JsonNode account = control.enrol(provider, name, mode);

        assertThat(account.path("url").asString()).isEqualTo(control.root().toString());
        assertThat(account.path("credentials").propertyNames()).containsExactlyInAnyOrder(names.split(" "));
        assertThat(control.enrol(provider, name, mode)).isEqualTo(account);
    }

    @Test
    void aNameHasTheSameIdOnEverySandbox() {
        assertThat(control.enrol("wechat", "a", "key").path("payee").asString()).isEqualTo("1686133435");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PUT  | accounts/paypal/a | ''                                                       | 400 | wechat, alipay, unionpay
            POST | pay-codes         | {"behaviour":"pay"}                                      | 400 | provider is required
            POST | pay-codes         | {"provider":"wechat","behaviour":"fly"}                  | 400 | behaviour must be one of pay,
            POST | pay-codes         | {"provider":"wechat","behavior":"pay"}                   | 400 | unknown field behavior
            POST | pay-codes         | {"provider":"wechat","after_ms":-1}                      | 400 | after_ms must be
            POST | pay-codes         | {"provider":"wechat","after_ms":1.5}                     | 400 | after_ms has the wrong type
            POST | pay-codes         | [                                                        | 400 | not a JSON object
            POST | faults            | {"payee":"0","operation":"pay","fault":"hang"}           | 404 | no account has the payee 0
            POST | faults            | {"payee":"0","operation":"pay","fault":"lost"}           | 400 | lost does not apply to pay
            POST | faults            | {"payee":"0","operation":"pay","fault":"hang","times":0} | 400 | times must be
            POST | scans             | {}                                                       | 400 | one of qr_code
            POST | scans             | {"qr_code":"x"}                                          | 404 | no order was issued as x
            POST | scans             | {"qr_code":"x","behaviour":"junk"}                       | 400 | only for pay codes
            POST | callbacks         | {"number":"none"}                                        | 404 | no trade has the number none
            POST | day-ends          | {"payee":"0"}                                            | 404 | no account has the payee 0
            POST | day-ends          | {"plant":[null]}                                         | 400 | each difference is required
            POST | day-ends          | {"plant":[{"kind":"typo"}]}                              | 400 | kind must be one of theirs_only,
            POST | day-ends          | {"plant":[{"kind":"missing"}]}                           | 400 | number is required
            POST | day-ends          | {"plant":[{"kind":"theirs_only","number":"a,b"}]}        | 400 | number must be
            POST | day-ends          | {"plant":[{"kind":"theirs_only","amount":0}]}            | 400 | amount must be from 1
            POST | payout-ends       | {"number":"none","state":"waiting"}                      | 400 | succeeded, failed, bounced
            POST | payout-ends       | {"number":"none","state":"failed"}                       | 404 | no payout has the number none
            GET  | balances          | ''                                                       | 400 | payee is required
            GET  | trades?state=paid | ''                                                       | 400 | filtered only by
            """)
    void anErrorNamesItsCause(String method, String resource, String body, int status, String cause) {
        var answer = control.send(method, "/sandbox/" + resource, body);

        assertThat(answer.body()).contains(cause);
        assertThat(answer.statusCode()).isEqualTo(status);
    }
}
