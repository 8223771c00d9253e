package dev.payonce.gateway.app.cli;

import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpHandlers;
import com.sun.net.httpserver.HttpServer;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.OnCall;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The commands that call a gateway, with a key that demands signatures. {@link ManualTest} runs them as processes. */
@Audited
class DailyWorkTest {
    @AutoClose
    private static final Shop SHOP = new Shop(WECHAT);

    @TempDir
    private static Path home;

    private static String signed;
    private static String admin;

    @BeforeAll
    static void saveKeys() throws IOException {
        Http operator = OnCall.adminAt(Stage.FIRST);
        var issued = operator.post(
                        "/v1/admin/keys", Map.of("key_no", "daily", "merchant", SHOP.id.value(), "signed", true))
                .expect(201);
        signed = via("signed", issued.get("key") + "\r\n" + issued.get("signing_secret") + "\r\n");
        admin = via("admin", operator.key());
    }

    @Test
    void aPaymentIsChargedOnceLookedUpAndRefunded() {
        String pay = "pay tea 1850 奶茶 --code " + Shop.payCode(WECHAT, "charge_then_error") + signed;
        assertThat(exits(0, pay).out()).containsPattern("status +paid").contains("18.50 CNY", "奶茶");
        JsonNode again = exits(0, pay + " --json").json();
        assertThat(again.required("amount").asLong()).isEqualTo(1850);
        assertThat(again.required("attempts")).hasSize(1);

        assertThat(exits(0, "find " + again.at("/attempts/0/number").asString() + signed)
                        .out())
                .containsPattern("payment +tea");
        assertThat(exits(0, "payment log tea" + signed).out()).contains("OFFSET_MS");
        exits(0, "refund create back 850 --order tea --wait 2m" + signed);
        assertThat(exits(0, "refund list --order tea" + signed).out())
                .containsPattern("back +tea +succeeded +8.50 CNY");
        assertThat(exits(0, "payment close tea" + signed).out()).containsPattern("refunded +8.50 CNY");
        assertThat(exits(0, "payment list --status paid --json" + signed).json())
                .hasSize(1);

        assertThat(exits(5, "pay tea 1 奶茶 --json" + signed)
                        .json()
                        .required("code")
                        .asString())
                .isEqualTo("terms_differ");
        assertThat(exits(5, "refund create more 1001 --order tea" + signed).err())
                .contains("exceeds_payment");
        assertThat(exits(5, "refund show more --json" + signed)
                        .json()
                        .required("code")
                        .asString())
                .isEqualTo("not_found");
    }

    @Test
    void onlyAProvenEndExitsAsFailed() throws IOException {
        exits(3, "pay poor 100 Tea --code " + Shop.payCode(WECHAT, "decline") + signed);
        assertThat(exits(4, "pay open 200 Tea" + signed).out()).contains("checkout_url");
        assertThat(exits(4, "payment show open --wait 1" + signed).err()).contains("not failed");
        exits(3, "payment close open" + signed);
        HttpServer proxy = HttpServer.create(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                0,
                "/",
                HttpHandlers.of(502, new Headers(), ""));
        proxy.start();
        try {
            String broken = signed.replace(
                    SHOP.api.base().toString(),
                    "http://127.0.0.1:" + proxy.getAddress().getPort());
            Printed lost = exits(4, "pay lost 1 Tea --json" + broken.replace("--retry 2m", "--retry 0"));
            assertThat(lost.json().required("status").asString()).isEqualTo("unknown");
        } finally {
            proxy.stop(0);
        }
    }

    @Test
    void aSwitchIsSetForAWhileAndCleared() {
        String whose = " --merchant " + SHOP.id.value() + admin;
        JsonNode set = exits(0, "switch set large_amount 5000 --for 2h --reason Peak --json" + whose)
                .json();
        assertThat(set.required("value").asLong()).isEqualTo(5000);
        assertThat(set.required("revert_at").isString()).isTrue();
        assertThat(exits(0, "switch list" + admin).out()).containsPattern("large_amount .* 5000");
        assertThat(exits(5, "switch clear large_amount --if-version 0 --reason Over" + whose)
                        .err())
                .contains("stale");
        assertThat(exits(0, "switch clear large_amount --reason Over" + whose).out())
                .containsPattern("value +100000");
        assertThat(exits(5, "switch show large_amount" + signed).err()).contains("forbidden");
    }

    @Test
    void aMistakeIsNamedAndSendsNothing() throws IOException {
        assertThat(exits(2, "pay mistake 18.50 Tea" + signed).err()).contains("AMOUNT");
        assertThat(exits(2, "pay mistake 1 Tea --key=hunter2").err()).doesNotContain("hunter2");
        assertThat(exits(1, "pay mistake 1 Tea" + via("spaced", "hunter2 x")).err())
                .contains("key")
                .doesNotContain("hunter2");
        assertThat(exits(1, "pay mistake 1 Tea --demo " + home + signed).err()).contains("--demo");
        assertThat(exits(1, "pay mistake 1 Tea --demo " + home).err()).contains("No demo");
        assertThat(exits(1, "bill upload " + home + signed).err()).contains("is not a file");
        assertThat(exits(1, "report --out report.pdf" + signed).err()).contains(".xlsx");
        assertThat(exits(1, "switch set degradation on --reason Peak" + admin).err())
                .contains("JSON");
        SHOP.api.get("/v1/payments/mistake").expect(404);
    }

    @Test
    void bashCompletesCommandsAndOptions() throws IOException {
        Files.writeString(home.resolve("completion"), exits(0, "completion").out());
        try (var operator = new Operator(home)) {
            var shell = operator.launch(List.of("bash", "-c", """
                    source ./completion
                    tab() { COMP_LINE=$* COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _complete_payonce; echo "${COMPREPLY[*]}"; }
                    tab payonce swi; tab payonce san; tab payonce refund create --or"""));
            assertThat(shell.exits(0).out().lines()).containsExactly("switch", "sandbox", "--order");
        }
    }

    private static String via(String name, String secrets) throws IOException {
        return " --retry 2m --url " + SHOP.api.base() + " --key-file " + Files.writeString(home.resolve(name), secrets);
    }

    private static Printed exits(int status, String command) {
        String[] words = command.split(" ", -1);
        return Printed.by(Main.commandLine(words), words, status);
    }
}
