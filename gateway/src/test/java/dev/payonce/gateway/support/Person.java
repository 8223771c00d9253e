package dev.payonce.gateway.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.Cookie;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Tokens;
import dev.payonce.gateway.operations.staff.Session;
import dev.payonce.gateway.operations.staff.Users;
import dev.payonce.gateway.support.Http.Answer;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A user's browser, as the gateway sees it: cookies, the CSRF token, and the merchant being looked at. */
public record Person(
        String name,
        Http http,
        String cookie,
        String csrf,
        @Nullable MerchantId merchant) {
    /** A new user with no authenticator, and with this password. */
    public static String add(Shop shop, Role role, boolean heldToShop, String password) {
        String name = Names.of(role) + "-" + Tokens.random(8).toLowerCase(Locale.ROOT);
        var access = new Users.Access(role, heldToShop ? shop.id.value() : null, true);
        shop.areas.operations.staff.users.createReady(Shop.AUTHOR, name, access, password);
        return name;
    }

    /** A new user who is signed in and looking at the shop. */
    public static Person at(Shop shop, Role role) {
        return at(shop, role, role == Role.MERCHANT);
    }

    public static Person at(Shop shop, Role role, boolean heldToShop) {
        String name = add(shop, role, heldToShop, Tokens.random(20));
        Session session = shop.areas.operations.staff.sessions.open(name);
        return new Person(
                name, new Http(shop.api.base(), null), "payonce_session=" + session.token(), session.csrf(), shop.id);
    }

    public static Person stranger(URI gateway) {
        return new Person("", new Http(gateway, null), "other=1", "none", null);
    }

    /** The same browser after this answer from {@code /console/session}. */
    public Person after(Answer answer) {
        String cookies = answer.expect(200).headers().allValues("Set-Cookie").stream()
                .map(header -> header.split(";", 2)[0])
                .collect(Collectors.joining("; "));
        return new Person(answer.get("/user/name"), http, cookies, answer.get("/user/csrf"), merchant);
    }

    public Person lookingAt(@Nullable MerchantId other) {
        return new Person(name, http, cookie, csrf, other);
    }

    public Person through(Stage.Node node) {
        return new Person(name, new Http(node.url(), null), cookie, csrf, merchant);
    }

    /** A view of the console, such as {@code payments/tea}, in a new browser that has this session. */
    public Page open(Browser browser, String locale, String view) {
        String[] session = cookie.split("=", 2);
        Page page = browser.open(locale, 1280, 800);
        page.context()
                .addCookies(List.of(
                        new Cookie(session[0], session[1]).setUrl(http.base().toString())));
        page.navigate(http.base() + "/console#/" + merchant + "/" + view);
        page.locator("#view h1").waitFor();
        return page;
    }

    public Answer get(String path) {
        return send("GET", path, "");
    }

    public Answer post(String path, Object body) {
        return send("POST", path, body);
    }

    public Answer send(String method, String path, Object body, String... more) {
        var headers = new ArrayList<>(List.of("Cookie", cookie, "PayOnce-CSRF", csrf));
        if (merchant != null) {
            headers.addAll(List.of("PayOnce-Merchant", merchant.toString()));
        }
        headers.addAll(List.of(more));
        byte[] bytes = (body instanceof String text ? text : Json.write(body)).getBytes(UTF_8);
        return http.send(method, path, bytes, headers.toArray(String[]::new));
    }
}
