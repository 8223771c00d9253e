package dev.payonce.gateway.app.cli;

import dev.payonce.gateway.core.provider.Provider;
import java.util.Iterator;

/** The outside providers' names, for a command's help. */
final class ProviderNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
        return Provider.outside().stream().map(Provider::name).iterator();
    }
}
