package dev.payonce.gateway.providers.alipay;

import dev.payonce.gateway.infra.value.Fund;
import dev.payonce.gateway.infra.value.Fund.Source;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.providers.connector.Form;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Reads how the payer paid. Whatever is unreadable is left out: it must never cost a success its meaning. */
final class FundBills {
    private FundBills() {}

    /** A callback has the list as text in a field, and an answer has it nested. */
    static List<Fund> of(Answer message) {
        Form fields = message.fields();
        boolean flat = fields.has("fund_bill_list");
        JsonNode answer = flat ? MissingNode.getInstance() : parse(message.text());
        JsonNode bills = flat ? parse(fields.get("fund_bill_list")) : answer.path("fund_bill_list");
        JsonNode plan = flat ? parse(fields.get("hb_fq_pay_info")) : answer.path("hb_fq_pay_info");
        String count = text(plan, "user_install_num");
        return bills.valueStream()
                .flatMap(bill -> read(bill).stream())
                .map(fund -> fund.source() == Source.CREDIT_LINE && count.matches("[1-9][0-9]?")
                        ? fund.inInstalments(Integer.parseInt(count))
                        : fund)
                .limit(Fund.MAX_PARTS)
                .toList();
    }

    private static Optional<Fund> read(JsonNode bill) {
        String channel = text(bill, "fund_channel");
        Source source = switch (channel) {
            case "ALIPAYACCOUNT", "FINANCEACCOUNT", "MONEYFUND" -> Source.BALANCE;
            case "PCREDIT" -> Source.CREDIT_LINE;
            case "PCARD", "MCARD" -> Source.PREPAID;
            case "COUPON", "DISCOUNT", "POINT" -> Source.COUPON;
            case "MDISCOUNT", "MCOUPON" -> Source.MERCHANT_COUPON;
            case "BANKCARD" ->
                switch (text(bill, "fund_type")) {
                    case "DEBIT_CARD" -> Source.DEBIT_CARD;
                    case "CREDIT_CARD" -> Source.CREDIT_CARD;
                    default -> Source.CARD;
                };
            default -> Source.OTHER;
        };
        return Fund.of(source, channel).map(fund -> fund.worth(Yuan.parse(text(bill, "amount"))));
    }

    /** Answers spell a field {@code fund_channel}, and callbacks {@code fundChannel}. */
    private static String text(JsonNode object, String name) {
        return object.propertyStream()
                .filter(field -> field.getKey().replace("_", "").equalsIgnoreCase(name.replace("_", "")))
                .map(field -> field.getValue().asString(""))
                .findFirst()
                .orElse("");
    }

    private static JsonNode parse(String json) {
        try {
            return Json.MAPPER.readTree(json);
        } catch (JacksonException | NumberFormatException _) {
            return MissingNode.getInstance();
        }
    }
}
