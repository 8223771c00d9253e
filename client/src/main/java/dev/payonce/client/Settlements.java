package dev.payonce.client;

import java.util.List;

/** What the merchant has been paid, and on which terms. */
public final class Settlements {
    private static final String ALL = "settlements";

    private final Api api;

    Settlements(Api api) {
        this.api = api;
    }

    public Settlement get(String id) {
        return api.read(Call.get(ALL, id), Settlement.class);
    }

    /** Newest first. */
    public Listing<Settlement> list() {
        return api.list(Call.get(ALL), Settlement.class);
    }

    /** Its statement, down to each payment. */
    public Listing<Settlement.Item> items(String id) {
        return api.list(Call.get(ALL, id, "items"), Settlement.Item.class);
    }

    public void saveItems(String id, Spreadsheet sheet) {
        api.save(Call.get(ALL, id, "items"), sheet);
    }

    public Settlement.Terms terms() {
        return api.read(Call.get("settlement-terms"), Settlement.Terms.class);
    }

    /** What the operator holds for the merchant, in each currency. */
    public List<Settlement.Balance> balances() {
        return api.page(Call.get("balances"), Settlement.Balance.class).data();
    }
}
