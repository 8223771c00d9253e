package dev.payonce.gateway.upgrade;

import static dev.payonce.gateway.upgrade.Caller.eventually;
import static dev.payonce.gateway.upgrade.Caller.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Exchange and its checks, then bills, discrepancies, and settlements under each arrangement. */
final class DayEnd {
    private static final String COLLECTED = """
            {'arrangement':'collected','cycle':'d1','provider':'alipay','recipient':{'account':'2088123456789012'}}""";

    private final Shop direct;
    private final Shop switched;
    private final Shop collected;
    private final Site site;
    private final Caller admin;
    private final String openDiscrepancy;
    private final String waitingReview;
    private final String termsChange;

    /** {@code direct} has the day's {@link Sales}. {@code switched} is collected until its day is settled. */
    DayEnd(Program program, Shop direct, Shop switched, Shop collected) {
        this.direct = direct;
        this.switched = switched;
        this.collected = collected;
        site = direct.site;
        admin = site.admin();
        collect(switched);
        collect(collected);
        waitingReview = sellAbroad();

        JsonNode misprinted = direct.api.get("/v1/payments/qr-wechat").at("/attempts/0/number");
        String day = direct.endDay(
                "wechat", "{'kind':'theirs_only'},{'kind':'adjustment'},{'kind':'amount','number':%s}", misprinted);
        direct.endDay("alipay", "");
        direct.endDay("unionpay", "");
        switched.endDay("alipay", "");
        Stream.of(direct, switched)
                .map(shop -> program.start("bill", "fetch", day, "--merchant", shop.name))
                .toList()
                .forEach(run -> run.exits(0));
        openDiscrepancy = reconcile(day);
        settle(day);

        switched.paid("before-switch", 10000, "alipay");
        admin.put(switched.adminPath + "/settlement-terms", "{'arrangement':'direct'}");
        termsChange = site.lastChange(switched, "settlement_terms");
        switched.paid("after-switch", 2000, "alipay");
    }

    private void collect(Shop shop) {
        admin.put(shop.adminPath + "/settlement-terms", COLLECTED);
        LocalDate yesterday = LocalDate.now(ZoneId.of("Asia/Shanghai")).minusDays(1);
        admin.post(shop.adminPath + "/prices", "{'provider':'alipay','effective_from':'%s','rate_bp':100}", yesterday);
        shop.paid("lunch", 10000, "alipay");
        shop.refunded("lunch-back", "lunch", 1000);
        sellInYen(shop, "ramen", "Testa Payerson", "alipay");
        shop.awaitPayment("ramen", "paid");
    }

    /** The rates and lists that prices in other currencies need. */
    static void setUpExchange(Caller admin) {
        // The bank sets a day's rates at 14:10, and the gateway refuses rates from the future.
        LocalDate fixed = LocalDate.ofInstant(Instant.now().minus(Duration.ofHours(16)), ZoneId.of("Europe/Berlin"));
        admin.upload("POST", "/v1/admin/rates/ecb", ("Date,USD,CNY,\n" + fixed + ",1.1000,7.8000,\n").getBytes(UTF_8));
        admin.put("/v1/admin/rates/JPY", "{'rate':'0.0475'}");
        admin.put("/v1/admin/switches/fx_margin", "{'value':{'bp':100,'by_currency':{}},'reason':'Our margin'}");
        admin.upload("PUT", "/v1/admin/sanctions-list/sdn", """
                11,"VILLAINOVA, Exampla","individual","TEST",-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0- \r
                """.getBytes(UTF_8));
        assertThat(admin.post("/v1/admin/screenings", "{'name':'Exampla Villainova'}")
                        .get("matches"))
                .hasSize(1);
    }

    private String sellAbroad() {
        direct.create("/v1/quotes", "{'quote_no':'menu','amount':1200,'currency':'JPY'}");
        sellInYen(direct, "ramen", "Testa Payerson", "wechat");
        direct.awaitPayment("ramen", "paid");
        direct.refunded("ramen-back", "ramen", 500);
        admin.post(
                review("refused") + "/decision", "{'outcome':'refused','decided_by':'Li','reason':'The same person'}");
        direct.awaitPayment("refused", "closed");
        return review("held");
    }

    private String review(String orderNo) {
        sellInYen(direct, orderNo, "Exampla Villainova", "wechat");
        String review = "/v1/admin/reviews/"
                + text(admin.list("/v1/admin/reviews?status=pending").getFirst(), "id");
        site.keep(admin, review);
        return review;
    }

    private static void sellInYen(Shop shop, String orderNo, String payer, String provider) {
        shop.create("/v1/payments", """
                {'order_no':'%s','amount':1200,'currency':'JPY','subject':'Ramen','pay_code':'%s',
                 'payer':{'name':'%s','country':'CN'}}""", orderNo, shop.payCode(provider, "pay"), payer);
    }

    private String reconcile(String day) {
        for (JsonNode bill : direct.api.list("/v1/bills?date=" + day)) {
            String path = "/v1/bills/" + text(bill, "id");
            direct.keep(path);
            // From 23:00 in Beijing, UnionPay's sales belong to the next day, and this one has no file.
            if (bill.hasNonNull("file_name")) {
                direct.keep(path + "/file");
            }
            if (text(bill, "provider").equals("wechat") && text(bill, "kind").equals("trades")) {
                direct.api.upload(
                        "POST",
                        "/v1/bills?date=" + day,
                        direct.api.get(path + "/file").binaryValue());
            }
        }
        String resolution = "{'outcome':'%s','resolved_by':'Finance','reason':'Asked the provider'}";
        direct.api.post(discrepancy("theirs_only") + "/resolution", resolution, "written_off");
        direct.api.post(discrepancy("adjustment") + "/resolution", resolution, "to_merchant");
        direct.api.post(discrepancy("amount") + "/notes", "{'author':'Finance','owner':'Support','text':'在查'}");
        return discrepancy("amount");
    }

    private String discrepancy(String kind) {
        String path = "/v1/discrepancies/"
                + text(direct.api.list("/v1/discrepancies?kind=" + kind).getFirst(), "id");
        direct.keep(path);
        return path;
    }

    private void settle(String day) {
        for (Shop shop : List.of(direct, switched)) {
            admin.post(shop.adminPath + "/settlements", "{'date':'%s'}", day);
            assertThat(shop.api.list("/v1/settlements"))
                    .extracting(each -> text(each, "currency"))
                    .contains("CNY", "JPY");
            for (JsonNode settlement : shop.api.list("/v1/settlements")) {
                String path = "/v1/settlements/" + text(settlement, "id");
                shop.keep(path, path + "/items", path + "/items?format=csv");
                boolean inYen = text(settlement, "currency").equals("JPY");
                if (inYen && shop == switched) {
                    String remittance = shop.adminPath + "/settlements/" + text(settlement, "id") + "/remittance";
                    admin.post(remittance, "{'reference':'wire 0302','cost':5600}");
                    site.keep(admin, remittance);
                }
                shop.api.awaitStatus(path, inYen && shop == direct ? "payable" : "settled");
            }
            shop.keep("/v1/reports/daily?date=" + day);
        }
        LocalDate date = LocalDate.parse(day);
        admin.post("/v1/admin/settlements", "{'date':'%s'}", date.minusDays(2));
        admin.put("/v1/admin/calendar/" + date.plusMonths(2), "{'working':false,'name':'假日'}");
        site.keep(admin, "/v1/admin/settlements/items?made_on=" + day);
    }

    /** Ends what was left waiting, and settles the payments from both sides of the change of arrangement. */
    void finish(Program program) {
        admin.post(waitingReview + "/decision", "{'outcome':'cleared','decided_by':'Li','reason':'Another birthday'}");
        sellInYen(direct, "held", "Exampla Villainova", "wechat");
        direct.awaitPayment("held", "paid");
        direct.api.post(
                openDiscrepancy + "/resolution",
                "{'outcome':'ours_stands','resolved_by':'Finance','reason':'A misprint'}");
        collected.refunded("lunch-rest", "lunch", 9000);

        String day = switched.endDay("alipay", "");
        program.start("bill", "fetch", day, "--merchant", switched.name).exits(0);
        assertThat(admin.post(switched.adminPath + "/settlements", "{'date':'%s'}", day)
                        .required("data"))
                .extracting(each -> text(each, "arrangement") + " " + text(each, "gross"))
                .containsExactlyInAnyOrder("collected 10000", "direct 2000");
        eventually(
                () -> assertThat(switched.api.get("/v1/payments/before-switch").hasNonNull("settled_at"))
                        .isTrue());

        site.revert(termsChange);
        assertThat(text(switched.api.get("/v1/settlement-terms"), "arrangement"))
                .isEqualTo("collected");
    }
}
