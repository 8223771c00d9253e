package dev.payonce.gateway.infra.outbound;

import java.net.URI;
import java.util.function.UnaryOperator;

/** A receiver's URL, of which only the scheme, host and port may be shown. The rest often holds a token. */
public record SecretUrl(URI url) {
    public String origin() {
        return url.getScheme() + "://" + url.getRawAuthority();
    }

    /** The origin, and then what {@code mask} makes of the whole. */
    public URI masked(UnaryOperator<String> mask) {
        return URI.create(origin() + "/" + mask.apply(url.toString()));
    }

    /** Takes the path and the query out of an error, which may quote a receiver that echoed the request. */
    public String hiddenIn(String text) {
        String query = url.getRawQuery();
        String rest = query == null || query.isEmpty() ? text : text.replace(query, "****");
        return url.getRawPath().length() > 1 ? rest.replace(url.getRawPath(), "/****") : rest;
    }

    @Override
    public String toString() {
        return origin();
    }
}
