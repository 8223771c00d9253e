package dev.payonce.gateway.clearing.reconciliation;

import static dev.payonce.gateway.clearing.reconciliation.Office.plant;
import static dev.payonce.gateway.support.Shop.atOnce;
import static dev.payonce.gateway.support.Shop.payCode;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.EveryProvider;
import dev.payonce.gateway.support.Http.Answer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.parallel.Execution;
import tools.jackson.databind.JsonNode;

/** A week of trading through faults, with every kind of difference planted in the bills. */
@Audited
@Execution(CONCURRENT)
class SeededWeekTest {
    private static final int DAYS = 7;
    private static final int SALES_A_DAY = 6;
    private static final List<String> KINDS =
            List.of("missing", "theirs_only", "amount", "state", "fee", "duplicate", "adjustment");
    private static final List<String> PAYERS =
            List.of("pay", "coupon", "charge_then_error", "junk", "bad_signature", "decline", "pays_before_reversal");
    private static final List<String> REFUND_FAULTS = List.of("error", "half_answer", "drop");

    private record Sale(String orderNo, long amount, String payer, long refund, String refundFault) {}

    @EveryProvider
    void eachPlantedDifferenceIsFoundAndNoOtherAndTheLedgerEqualsTheProvidersBooks(Provider provider) {
        var random = new Random(2027 + provider.name().length());
        var kinds = new ArrayList<>(KINDS);
        Collections.shuffle(kinds, random);
        var planted = new ArrayList<String>();
        try (var office = new Office(provider)) {
            for (int day = 0; day < DAYS; day++) {
                // Waiting out a reversal takes seconds, so only one day has one.
                List<String> payers = PAYERS.subList(0, PAYERS.size() - (day == 1 ? 0 : 1));
                List<Sale> sales = sales(random, day, payers);
                atOnce(sales.size(), i -> trade(office, provider, sales.get(i)));

                String kind = kinds.get(day);
                String number = kind.equals("theirs_only") ? "ELSEWHERE" + day : office.paid("marked-" + day, provider);
                planted.add((kind.equals("missing") ? "ours_only" : kind) + " " + number);
                office.reconcileDay(
                        provider, plant(kind, number), plant("next_day", office.paid("midnight-" + day, provider)));
            }
            office.reconcileDay(provider);

            List<JsonNode> found = office.discrepancies("open");
            assertThat(found)
                    .map(each -> each.required("kind").asString() + " "
                            + each.required("number").asString())
                    .containsExactlyInAnyOrderElementsOf(planted);
            assertThat(office.queue()).hasSameSizeAs(planted);
            assertThat(office.disputed()).hasSize(DAYS - 1).allMatch(order -> order.startsWith("marked"));

            for (JsonNode each : found) {
                Answer resolved = switch (each.required("kind").asString()) {
                    case "ours_only" -> office.resolve(each, "ours_stands", "provider_fee", 11);
                    case "theirs_only", "fee" -> office.resolve(each, "written_off");
                    case "adjustment" -> office.resolve(each, "to_merchant");
                    default -> office.resolve(each, "ours_stands");
                };
                resolved.expect(201);
            }
            office.assertBooksAgree(provider);
            assertThat(office.balance("suspense")).isZero();
            assertThat(office.disputed()).isEmpty();
            assertThat(office.select("SELECT instruction_no FROM confirmation WHERE merchant_id = ?"))
                    .containsExactlyInAnyOrderElementsOf(office.select(
                            "SELECT no FROM instruction WHERE merchant_id = ? AND state IN ('succeeded', 'stray')"));
        }
    }

    private static List<Sale> sales(Random random, int day, List<String> payers) {
        return IntStream.range(0, SALES_A_DAY)
                .mapToObj(i -> {
                    long amount = random.nextLong(300, 50_000);
                    return new Sale(
                            day + "-" + i,
                            amount,
                            i == 0 ? payers.getLast() : payers.get(random.nextInt(payers.size())),
                            random.nextBoolean() ? 0 : random.nextLong(1, amount + 1),
                            REFUND_FAULTS.get(random.nextInt(REFUND_FAULTS.size())));
                })
                .toList();
    }

    private static String trade(Office office, Provider provider, Sale sale) {
        office.shop
                .pay(sale.orderNo(), "amount", sale.amount(), "pay_code", payCode(provider, sale.payer()))
                .expect(201);
        String status = office.shop
                .api
                .get("/v1/payments/" + sale.orderNo() + "?wait=40")
                .get("status");
        if (status.equals("paid") && sale.refund() > 0) {
            office.shop.fault(provider, "refund", sale.refundFault(), 1);
            office.refunded(sale.orderNo(), sale.orderNo(), sale.refund());
        }
        return status;
    }
}
