package dev.payonce.gateway.upgrade;

import static dev.payonce.gateway.upgrade.Caller.JSON;
import static dev.payonce.gateway.upgrade.Caller.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.upgrade.Caller.Answer;
import java.net.http.HttpHeaders;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The comparisons of {@link UpgradeTest} can fail, and let additions through. */
class CompatibilityTest {
    private static final String DESCRIPTION = """
            {'paths':{'/pay':{'post':{
              'security':[{'key':['pay']}],
              'parameters':[{'in':'query','name':'wait','schema':{'type':'integer','maximum':60}}],
              'requestBody':{'content':{'application/json':{'schema':{'$ref':'#/components/schemas/Sale'}}}},
              'responses':{'200':{'headers':{'Replayed':{}},
                'content':{'application/json':{'schema':{'$ref':'#/components/schemas/Payment'}}}}}}}},
             'webhooks':{'paid':{'post':{}}},
             'components':{'schemas':{
              'Sale':{'required':['no'],'properties':{
                'no':{'type':'string','minLength':1,'pattern':'^a'},'flow':{'enum':['qr','app'],'default':'qr'},'note':{}}},
              'Payment':{'additionalProperties':false,'required':['amount'],'properties':{
                'amount':{'type':'number'},'code':{'oneOf':[{'const':'busy'},{'const':'late'}]},
                'tries':{'items':{'oneOf':[{'type':'object','properties':{'at':{'format':'date'}}},{'type':'null'}]}}}}}}}""";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            '/pay'                | '/payments'                          | POST /pay is gone
            ['pay']               | ['admin']                            | POST /pay needs [admin], not [pay]
            'wait'                | 'hold'                               | POST /pay query wait is gone
            'wait'                | 'wait','required':true               | POST /pay query wait is now required
            'maximum':60          | 'maximum':59                         | POST /pay query wait has a tighter maximum
            'integer'             | 'string'                             | POST /pay query wait takes fewer types
            'minLength':1         | 'minLength':2                        | Sale.no has a tighter minLength
            '^a'                  | '^ab'                                | Sale.no has another pattern
            ['no']                | ['no','note']                        | Sale.note is now required
            'note':{}             | 'remark':{}                          | Sale.note is gone
            'note':{}             | 'note':{'maxLength':9}               | Sale.note has a tighter maxLength
            'note':{}             | 'note':{'enum':['x']}                | Sale.note takes only listed values
            ['qr','app']          | ['qr']                               | Sale.flow lost "app"
            'default':'qr'        | 'default':'app'                      | Sale.flow has another default
            '200'                 | '201'                                | POST /pay 200 is gone
            'Replayed'            | 'Repeated'                           | POST /pay 200 Replayed is gone
            ['amount']            | []                                   | Payment.amount may be absent
            'number'              | ['number','null']                    | Payment.amount may have another type
            {'const':'late'}      | {'const':'slow'}                     | Payment.code lost "late"
            'at':                 | 'on':                                | Payment.tries[].at is gone
            'paid'                | 'charged'                            | event paid is gone
            'maximum':60          | 'maximum':61                         |
            'note':{}             | 'note':{},'tip':{}                   |
            ['qr','app']          | ['qr','app','web']                   |
            ['amount']            | ['amount','fee']                     |
            {'key':['pay']}       | {'key':['pay']},{'key':['platform']} |
            """)
    void aDescriptionMayOnlyGrow(String was, String is, String told) {
        assertThat(DESCRIPTION).containsOnlyOnce(was);

        assertThat(Compatibility.breaks(parse(DESCRIPTION), parse(DESCRIPTION.replace(was, is))))
                .containsExactlyElementsOf(Stream.ofNullable(told).toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'amount':1}           | {'amount':2}             | /amount was 1, is 2
            {'store':null}         | {}                       | /store was null, is gone
            {'data':[1,2]}         | {'data':[1]}             | /data was [1,2], is [1]
            {'data':[1]}           | {'data':[1,1]}           | /data was [1], is [1,1]
            {'evidence':[{'n':1}]} | {'evidence':[{'n':2}]}   | /evidence/*/n was 1, is 2
            {'now':1}              | {}                       | /now was 1, is gone
            {'now':1}              | {'now':2,'new':3}        |
            {'evidence':[2]}       | {'evidence':[1,2,3]}     |
            """)
    void aReadMayOnlyGainFields(String was, String is, String told) {
        assertThat(Snapshot.differences("", parse(was), parse(is)))
                .containsExactlyElementsOf(Stream.ofNullable(told).toList());
    }

    @Test
    void anAnswerMustFitTheEarlierSchemaApartFromNewFields() {
        var contract = new Contract(parse(DESCRIPTION));

        assertThatThrownBy(() -> answer(contract, 200, "{'amount':'1'}")).hasMessageContaining("/amount");
        assertThatThrownBy(() -> answer(contract, 202, "{'amount':1}")).hasMessageContaining("202");
        assertThat(contract.takeUntried()).containsExactly("POST /pay");
        answer(contract, 200, "{'amount':1,'fee':0}");
        assertThat(contract.takeUntried()).isEmpty();
    }

    private static void answer(Contract contract, int status, String body) {
        var headers = HttpHeaders.of(Map.of("Content-Type", List.of("application/json")), (_, _) -> true);
        contract.check("POST", "/pay", new byte[0], new Answer("POST /pay", status, headers, parse(body)));
    }

    private static JsonNode parse(String quoted) {
        return JSON.readTree(json(quoted));
    }
}
