package dev.payonce.gateway.providers.alipay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.infra.value.Fund;
import dev.payonce.gateway.providers.connector.Form;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FundBillsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [{"fundChannel":"BANKCARD","fundType":"CREDIT_CARD","amount":"1.50"}] | CREDIT_CARD BANKCARD 150
            [{"fund_channel":"BANKCARD","amount":2}]                              | CARD BANKCARD 200
            [{"fundChannel":"NEW_THING","amount":"much"}]                         | OTHER NEW_THING null
            [{"fundChannel":"<b>"},{"fundChannel":{}},7,null]                     | ''
            [{"fundChannel":                                                      | ''
            """)
    void whatIsUnlistedIsKeptAndWhatIsUnreadableIsLeftOut(String list, String expected) {
        List<Fund> funds = FundBills.of(new Answer(new Form().with("fund_bill_list", list), "", null));

        assertThat(funds.stream()
                        .map(fund -> fund.source() + " " + fund.providerCode() + " " + fund.amount())
                        .collect(Collectors.joining(", ")))
                .isEqualTo(expected);
    }
}
