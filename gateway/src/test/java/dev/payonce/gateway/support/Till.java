package dev.payonce.gateway.support;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.google.gson.Gson;
import com.microsoft.playwright.Browser.NewContextOptions;
import com.microsoft.playwright.CDPSession;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.payonce.gateway.core.api.Scope;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** A cashier at a shop's till page. Keys carry scripted times, so a busy machine cannot turn a scan into typing. */
public final class Till {
    public static final int SCANNER_GAP_MS = 8;

    private static final int FINGER_GAP_MS = 400;
    private static final int SHIFT = 8;
    private static final String EARS = """
            window.notes = 0;
            window.spoken = [];
            const start = OscillatorNode.prototype.start;
            OscillatorNode.prototype.start = function (at) { notes++; start.call(this, at); };
            speechSynthesis.speak = (words) => spoken.push(words.text);
            """;

    public final Page page;

    private final Browser browser;
    private final CDPSession keyboard;
    private long clockMs;

    /** Opens the till with a new key that can only pay. */
    public Till(Browser browser, Shop shop, String locale) {
        this(browser, shop, locale, shop.api.base());
    }

    public Till(Browser browser, Shop shop, String locale, URI gateway) {
        this.browser = browser;
        page = browser.open(new NewContextOptions().setLocale(locale));
        page.addInitScript(EARS);
        String key = shop.areas
                .core
                .keys
                .create(Shop.AUTHOR, shop.id, "till", Set.of(Scope.PAY), false)
                .key();
        page.navigate(gateway + "/till#key=" + key);
        keyboard = page.context().newCDPSession(page);
    }

    public Till type(String keys) {
        return keys(keys, FINGER_GAP_MS, FINGER_GAP_MS);
    }

    public Till scan(String code) {
        return keys(code + "\n", FINGER_GAP_MS * 2, SCANNER_GAP_MS);
    }

    /** Presses the first key {@code afterMs} after the one before it, and the others {@code gapMs} apart. */
    public Till keys(String keys, int afterMs, int gapMs) {
        clockMs = (clockMs == 0 ? System.currentTimeMillis() : clockMs) + afterMs - gapMs;
        keys.chars().mapToObj(Character::toString).forEach(key -> {
            clockMs += gapMs;
            switch (key) {
                case "\n" -> keyDown(Map.of("key", "Enter", "text", "\r"));
                case "\t" -> keyDown(Map.of("key", "Tab", "windowsVirtualKeyCode", 9));
                default -> keyDown(Map.of("key", key, "text", key));
            }
        });
        return this;
    }

    /** As on Windows: while a text field has the focus, the input method takes each key and composes with it. */
    public Till scanThroughIme(String code) {
        clockMs = Math.max(clockMs, System.currentTimeMillis()) + FINGER_GAP_MS * 2;
        int sent = 0;
        while (sent < code.length() && isInAField()) {
            char key = code.charAt(sent++);
            clockMs += SCANNER_GAP_MS;
            keyDown(Map.of(
                    "key",
                    "Process",
                    "windowsVirtualKeyCode",
                    229,
                    "code",
                    (Character.isDigit(key) ? "Digit" : "Key") + Character.toUpperCase(key),
                    "modifiers",
                    Character.isUpperCase(key) ? SHIFT : 0));
            send(
                    "Input.imeSetComposition",
                    Map.of("text", "拼".repeat(sent), "selectionStart", sent, "selectionEnd", sent));
        }
        return keys(code.substring(sent) + "\n", SCANNER_GAP_MS, SCANNER_GAP_MS);
    }

    private boolean isInAField() {
        return (boolean) page.evaluate("document.activeElement.matches('input')");
    }

    private void keyDown(Map<String, Object> key) {
        var event = new HashMap<>(key);
        event.putAll(Map.of("type", "keyDown", "timestamp", clockMs / 1000.0));
        send("Input.dispatchKeyEvent", event);
    }

    private void send(String method, Map<String, Object> parameters) {
        keyboard.send(method, new Gson().toJsonTree(parameters).getAsJsonObject());
    }

    /** Loses the request that {@code send} makes, and reloads the page. Returns the request. */
    public String reloadWhileSending(Consumer<Till> send) {
        browser.tolerate("status of 404", "ERR_FAILED");
        var lost = new ArrayList<String>();
        page.route("**/v1/payments", route -> {
            lost.add(route.request().postData());
            route.abort();
        });
        send.accept(this);
        assertThat(the("sale")).hasAttribute("data-phase", "confirming");
        page.reload();
        assertThat(the("sale")).hasAttribute("data-phase", "unrecorded");
        page.unroute("**/v1/payments");
        return lost.getFirst();
    }

    /** All that the browser keeps of the till, apart from offline sales. */
    public String stored() {
        return (String) page.evaluate("JSON.stringify([localStorage, sessionStorage])");
    }

    public Till holds(String id, String value) {
        assertThat(the(id)).hasValue(value);
        return this;
    }

    public Locator the(String id) {
        return page.locator("#" + id);
    }

    public Till press(String id) {
        the(id).click();
        return this;
    }

    public Till shows(String headline) {
        return reads("headline", headline);
    }

    public Till reads(String id, String text) {
        assertThat(the(id)).hasText(text);
        return this;
    }

    public Till mentions(String id, String text) {
        assertThat(the(id)).containsText(text);
        return this;
    }

    public void set(String setting, String value) {
        press("open-settings");
        page.fill("[name=" + setting + "]", value);
        press("save");
    }

    /** A chime is two notes. */
    public int chimes() {
        return (int) page.evaluate("notes / 2");
    }

    public List<String> spoken() {
        return ((List<?>) page.evaluate("spoken"))
                .stream().map(String.class::cast).toList();
    }
}
