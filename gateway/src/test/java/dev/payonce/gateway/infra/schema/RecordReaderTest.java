package dev.payonce.gateway.infra.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Refusal;
import jakarta.validation.constraints.Size;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

class RecordReaderTest {
    private static final RecordReader<Order> ORDERS = RecordReader.of(Order.class);
    private static final String GOOD = "{'order_no':'A-1','items':[{'amount':1}]}";

    enum Seat {
        INSIDE,
        TAKE_AWAY
    }

    record Item(@Amount long amount, @TextLine(3) @Nullable String name) {}

    record Order(
            @BusinessNumber String orderNo,
            @Size(min = 1, max = 2) List<Item> items,
            @Default("inside") Seat seat,
            @Range(min = 1, max = 9) @Nullable Integer guests,
            boolean urgent,
            @Nullable Instant at,
            @Nullable ObjectNode notes) {}

    record Search(
            @Nullable Instant from,
            @Default("5") @Range(min = 1, max = 9) int days,
            boolean open) {}

    @Test
    void aNullIsAnAbsentFieldAndTakesTheDefault() {
        assertThat(read("seat", "null"))
                .isEqualTo(new Order("A-1", List.of(new Item(1, null)), Seat.INSIDE, null, false, null, null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            order_no | null                          | order_no is required
            order_no | 'a b'                         | order_no must be 1 to 64 letters, digits or _ - . : @ *, and not start with . : @ *
            items    | []                            | items must have 1 to 2 items
            items    | {}                            | items must be a list
            items    | [null]                        | items must be a JSON object
            items    | [{'amount':1},{'amount':0}]   | items[1].amount must be a whole number of minor units, from 1 to 10000000000
            items    | [{'amount':1.5}]              | items[0].amount must be a whole number of minor units, from 1 to 10000000000
            items    | [{'amount':1,'colour':1}]     | items[0].colour is not a field of this request
            items    | [{'amount':1,'name':'${1}}'}] | items[0].name must be 1 to 3 characters, with no control characters or broken Unicode
            seat     | 'INSIDE'                      | seat must be one of inside, take_away
            guests   | 4294967297                    | guests must be a whole number, from 1 to 9
            guests   | '1'                           | guests must be a whole number
            urgent   | 1                             | urgent must be true or false
            notes    | {'a':'\\u0000'}               | notes must not hold NUL or broken Unicode
            """)
    void aRefusalNamesTheFieldAndItsRule(String field, String value, String message) {
        assertThatThrownBy(() -> read(field, value)).isInstanceOf(Refusal.class).hasMessage(message);
    }

    @Test
    void aQueryIsReadAsTheSameTypes() {
        RecordReader<Search> searches = RecordReader.of(Search.class);

        assertThat(searches.read(Map.of("from", "2027-01-02T08:00:00 08:00", "open", "true")))
                .isEqualTo(new Search(Instant.parse("2027-01-02T00:00:00Z"), 5, true));
        assertThatThrownBy(() -> searches.read(Map.of("days", "9".repeat(30))))
                .hasMessage("days must be a whole number, from 1 to 9");
        assertThatThrownBy(() -> searches.read(Map.of("open", "yes"))).hasMessage("open must be true or false");
    }

    @Property(seed = "16", tries = 500)
    void anyValueIsTakenOrRefusedByName(@ForAll("fields") String field, @ForAll("values") String value) {
        try {
            assertThat(read(field, value).items()).isNotEmpty();
        } catch (Refusal refusal) {
            assertThat(refusal.facts().get("field")).asString().startsWith(field);
        }
    }

    @Provide
    Arbitrary<String> fields() {
        return Arbitraries.of(new TreeSet<>(ORDERS.names()));
    }

    @Provide
    Arbitrary<String> values() {
        Arbitrary<String> plain = Arbitraries.oneOf(
                Arbitraries.of("null", "true", "1e400", "-0.0", "'inside'", "'2027-01-02T00:00:00Z'"),
                Arbitraries.bigIntegers()
                        .between(BigInteger.TEN.pow(25).negate(), BigInteger.TEN.pow(25))
                        .map(Object::toString),
                Arbitraries.strings().excludeChars('\'').ofMaxLength(70).map(Json::write));
        return Arbitraries.oneOf(
                plain, plain.map(each -> "[" + each + "]"), plain.map(each -> "[{'amount':" + each + "}]"));
    }

    private static Order read(String field, String value) {
        ObjectNode order = StrictJson.parse(GOOD.replace('\'', '"').getBytes(UTF_8));
        order.putRawValue(field, new RawValue(value.replace('\'', '"')));
        return ORDERS.read(order.toString().getBytes(UTF_8));
    }
}
