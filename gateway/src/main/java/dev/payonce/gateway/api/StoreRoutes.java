package dev.payonce.gateway.api;

import static dev.payonce.gateway.api.ApprovalRule.NO_APPROVAL;
import static dev.payonce.gateway.core.api.Scope.MANAGE;
import static dev.payonce.gateway.core.api.Scope.PAY;
import static dev.payonce.gateway.core.api.Scope.READ;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.acquiring.payment.PaymentTable;
import dev.payonce.gateway.acquiring.payment.PaymentViews;
import dev.payonce.gateway.acquiring.store.Directory;
import dev.payonce.gateway.acquiring.store.Place;
import dev.payonce.gateway.acquiring.store.PlaceId;
import dev.payonce.gateway.acquiring.store.StoreFeed;
import dev.payonce.gateway.acquiring.store.Stores;
import dev.payonce.gateway.infra.http.Pages;
import dev.payonce.gateway.infra.http.QrCodes;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.webserver.http.HttpRouting;
import java.net.URI;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** {@code /v1/stores}. A store and a terminal are read, changed and printed by the same calls. */
public record StoreRoutes(Stores stores, StoreFeed feed, PaymentTable payments, PaymentViews views, URI publicUrl) {
    private static final String STORE = "/v1/stores/{store_no}";
    private static final int MAX_NAME_CHARS = 60;

    private enum TerminalKind {
        TILL,
        TABLE
    }

    private record PlaceView(
            String storeNo,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String terminalNo,

            Place.Kind kind,
            String name,
            boolean enabled,
            @Nullable String codeUrl,
            Instant createdAt,
            long version) {}

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.post("/v1/stores", guard.allow(this::createStore, NO_APPROVAL, MANAGE))
                .get("/v1/stores", guard.allow(this::listStores, MANAGE, READ))
                .get(STORE + "/paid", guard.allow(this::follow, PAY, READ))
                .post(STORE + "/terminals", guard.allow(this::createTerminal, NO_APPROVAL, MANAGE))
                .get(STORE + "/terminals", guard.allow(this::listTerminals, MANAGE, READ));
        register(routing, guard, STORE, StoreRoutes::storeId);
        register(
                routing, guard, STORE + "/terminals/{terminal_no}", call -> terminalId(call, call.path("terminal_no")));
    }

    private void register(HttpRouting.Builder routing, Guard guard, String path, Function<Call, PlaceId> id) {
        Consumer<Call> png = call -> draw(call, id.apply(call), QrCodes.PNG, QrCodes::png);
        Consumer<Call> svg = call -> draw(call, id.apply(call), QrCodes.SVG, QrCodes::svg);
        routing.get(path, guard.allow(call -> show(call, id.apply(call)), PAY, READ, MANAGE))
                .patch(path, guard.allow(call -> change(call, id.apply(call)), NO_APPROVAL, MANAGE))
                .post(
                        path + "/replace-code",
                        guard.allow(call -> replaceCode(call, id.apply(call)), NO_APPROVAL, MANAGE))
                .get(path + "/code.png", guard.allow(png, PAY, READ, MANAGE))
                .get(path + "/code.svg", guard.allow(svg, PAY, READ, MANAGE));
    }

    private void createStore(Call call) {
        Body body = call.ruleBody("store_no", "name");
        create(call, new PlaceId(call.merchant(), body.number("store_no"), null), Place.Kind.STORE, body);
    }

    private void createTerminal(Call call) {
        Body body = call.ruleBody("terminal_no", "kind", "name");
        Place.Kind kind = switch (body.choice("kind", TerminalKind.class)) {
            case TILL -> Place.Kind.TILL;
            case TABLE -> Place.Kind.TABLE;
        };
        create(call, terminalId(call, body.number("terminal_no")), kind, body);
    }

    private void create(Call call, PlaceId id, Place.Kind kind, Body body) {
        call.answerCreate(stores.create(call.author(), id, kind, body.text("name", MAX_NAME_CHARS))
                .map(_ -> view(id)));
    }

    private void listStores(Call call) {
        Query query = call.query("cursor", "limit");
        ToLongFunction<PlaceId> versions = stores.versions(call.merchant());
        call.answer(stores.of(call.merchant())
                .stores(query.text("cursor"), query.limit())
                .map(place -> view(place, versions.applyAsLong(place.id()))));
    }

    private void listTerminals(Call call) {
        Query query = call.query("cursor", "limit");
        ToLongFunction<PlaceId> versions = stores.versions(call.merchant());
        Directory directory = stores.of(call.merchant());
        call.answer(directory
                .terminals(directory.get(storeId(call)), query.text("cursor"), query.limit())
                .map(place -> view(place, versions.applyAsLong(place.id()))));
    }

    private void show(Call call, PlaceId id) {
        call.query();
        call.answer(view(id));
    }

    private void change(Call call, PlaceId id) {
        Body body = call.ruleBody("name", "enabled");
        Boolean enabled = body.has("enabled") ? body.flag("enabled") : null;
        stores.change(call.author(), id, body.textOrNull("name", MAX_NAME_CHARS), enabled);
        call.answer(view(id));
    }

    private void replaceCode(Call call, PlaceId id) {
        call.ruleBody();
        stores.replaceCode(call.author(), id);
        call.answer(view(id));
    }

    private void draw(Call call, PlaceId id, String mediaType, Function<String, byte[]> picture) {
        call.query();
        String url = codeUrl(stores.get(id)).orElseThrow(() -> Refusal.notFound("printed code for a till"));
        Pages.send(call.response(), mediaType, picture.apply(url));
    }

    private void follow(Call call) {
        Query query = call.query("after", "wait");
        Page<PaymentId> paid = feed.follow(stores.get(storeId(call)).id(), query.text("after"), query.waitFor())
                .map(orderNo -> new PaymentId(call.merchant(), orderNo));
        call.answer(new Page<>(payments.getAll(paid.data()), paid.next()).map(views::of));
    }

    private PlaceView view(PlaceId id) {
        long version = stores.version(id);
        return view(stores.get(id), version);
    }

    private PlaceView view(Place place, long version) {
        return new PlaceView(
                place.id().storeNo(),
                place.id().terminalNo(),
                place.kind(),
                place.name(),
                place.enabled(),
                codeUrl(place).orElse(null),
                place.createdAt(),
                version);
    }

    private Optional<String> codeUrl(Place place) {
        return place.codePath().map(path -> publicUrl + path);
    }

    private static PlaceId storeId(Call call) {
        return new PlaceId(call.merchant(), call.path("store_no"), null);
    }

    private static PlaceId terminalId(Call call, String terminalNo) {
        return new PlaceId(call.merchant(), call.path("store_no"), terminalNo);
    }
}
