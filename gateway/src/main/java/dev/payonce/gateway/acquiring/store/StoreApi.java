package dev.payonce.gateway.acquiring.store;

import static dev.payonce.gateway.core.api.Scope.MANAGE;
import static dev.payonce.gateway.core.api.Scope.PAY;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.schema.Values;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import java.net.URI;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Where sales are made: stores, with their tills, tables and printed codes. */
@Tag("Stores")
public record StoreApi(Stores stores, URI publicUrl) {
    private static final int MAX_NAME_CHARS = 60;

    /**
     * A new store.
     *
     * @param storeNo Your own number for the store. It is the idempotency key.
     * @param name The store's name, which payers see.
     */
    record StoreRequest(
            @BusinessNumber String storeNo,
            @TextLine(MAX_NAME_CHARS) String name) {}

    /**
     * A new till or table.
     *
     * @param terminalNo Your own number for it, unique among the terminals of all your stores.
     * @param kind A `table` gets a printed code, and a `till` does not.
     * @param name What the till or table is called.
     */
    record TerminalRequest(
            @BusinessNumber String terminalNo,
            @Values({"till", "table"}) Place.Kind kind,
            @TextLine(MAX_NAME_CHARS) String name) {}

    /**
     * A change to a store or a terminal. What is left out stays as it is.
     *
     * @param name Its new name.
     * @param enabled False stops new payments there. Disabling a store stops its terminals too.
     */
    record PlaceChange(
            @TextLine(MAX_NAME_CHARS) @Nullable String name,
            @Nullable Boolean enabled) {}

    /** Add a store. */
    @Http("POST /v1/stores")
    @Allow(MANAGE)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    Created<PlaceView> createStore(MerchantId merchant, StoreRequest request, Author author) {
        var id = new PlaceId(merchant, request.storeNo(), null);
        return stores.create(author, id, Place.Kind.STORE, request.name()).map(_ -> view(id));
    }

    /** List stores, by number. */
    @Http("GET /v1/stores")
    @Allow({MANAGE, READ})
    Page<PlaceView> listStores(MerchantId merchant, Paging paging) {
        Function<Place, PlaceView> view = views(merchant);
        return stores.of(merchant).stores(paging.cursor(), paging.limit()).map(view);
    }

    /** Read a store. */
    @Http("GET /v1/stores/{store_no}")
    @Allow({PAY, READ, MANAGE})
    PlaceView getStore(MerchantId merchant, String storeNo) {
        return view(new PlaceId(merchant, storeNo, null));
    }

    /** Rename, disable or enable a store. */
    @Http("PATCH /v1/stores/{store_no}")
    @Allow(MANAGE)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    PlaceView changeStore(MerchantId merchant, String storeNo, PlaceChange change, Author author) {
        return change(author, new PlaceId(merchant, storeNo, null), change);
    }

    /** Give a store a new printed code, and stop the old one. */
    @Http("POST /v1/stores/{store_no}/replace-code")
    @Allow(MANAGE)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    PlaceView replaceStoreCode(MerchantId merchant, String storeNo, Author author) {
        return replaceCode(author, new PlaceId(merchant, storeNo, null));
    }

    /** Add a till or a table to a store. */
    @Http("POST /v1/stores/{store_no}/terminals")
    @Allow(MANAGE)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    Created<PlaceView> createTerminal(MerchantId merchant, String storeNo, TerminalRequest request, Author author) {
        var id = new PlaceId(merchant, storeNo, request.terminalNo());
        return stores.create(author, id, request.kind(), request.name()).map(_ -> view(id));
    }

    /**
     * List a store's terminals, by number.
     *
     * @param storeNo The store whose terminals are listed.
     */
    @Http("GET /v1/stores/{store_no}/terminals")
    @Allow({MANAGE, READ})
    Page<PlaceView> listTerminals(MerchantId merchant, String storeNo, Paging paging) {
        Function<Place, PlaceView> view = views(merchant);
        Directory directory = stores.of(merchant);
        Place store = directory.get(new PlaceId(merchant, storeNo, null));
        return directory.terminals(store, paging.cursor(), paging.limit()).map(view);
    }

    /** Read a terminal. */
    @Http("GET /v1/stores/{store_no}/terminals/{terminal_no}")
    @Allow({PAY, READ, MANAGE})
    PlaceView getTerminal(MerchantId merchant, String storeNo, String terminalNo) {
        return view(new PlaceId(merchant, storeNo, terminalNo));
    }

    /** Rename, disable or enable a terminal. */
    @Http("PATCH /v1/stores/{store_no}/terminals/{terminal_no}")
    @Allow(MANAGE)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    PlaceView changeTerminal(
            MerchantId merchant, String storeNo, String terminalNo, PlaceChange change, Author author) {
        return change(author, new PlaceId(merchant, storeNo, terminalNo), change);
    }

    /** Give a table a new printed code, and stop the old one. */
    @Http("POST /v1/stores/{store_no}/terminals/{terminal_no}/replace-code")
    @Allow(MANAGE)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    PlaceView replaceTerminalCode(MerchantId merchant, String storeNo, String terminalNo, Author author) {
        return replaceCode(author, new PlaceId(merchant, storeNo, terminalNo));
    }

    private PlaceView change(Author author, PlaceId id, PlaceChange change) {
        stores.change(author, id, change.name(), change.enabled());
        return view(id);
    }

    private PlaceView replaceCode(Author author, PlaceId id) {
        stores.replaceCode(author, id);
        return view(id);
    }

    /** Versions are read before places, so a version is never newer than what is shown with it. */
    private PlaceView view(PlaceId id) {
        long version = stores.version(id);
        return PlaceView.of(stores.get(id), publicUrl, version);
    }

    private Function<Place, PlaceView> views(MerchantId merchant) {
        ToLongFunction<PlaceId> versions = stores.versions(merchant);
        return place -> PlaceView.of(place, publicUrl, versions.applyAsLong(place.id()));
    }
}
