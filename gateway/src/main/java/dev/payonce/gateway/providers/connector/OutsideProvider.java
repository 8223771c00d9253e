package dev.payonce.gateway.providers.connector;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Words;
import dev.payonce.gateway.providers.bill.BillProvider;

/** A provider that is another company. Merchants reach it through channels, which speak its {@link Protocol}. */
public abstract class OutsideProvider extends Provider implements BillProvider {
    protected OutsideProvider(String name, Words title) {
        super(name, title, Kind.OUTSIDE);
    }

    public abstract Protocol protocol();
}
