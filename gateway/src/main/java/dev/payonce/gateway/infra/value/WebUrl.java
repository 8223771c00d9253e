package dev.payonce.gateway.infra.value;

import java.net.URI;
import java.net.URISyntaxException;

/** Checks a URL that a caller gives us to call or to link to, and percent-encodes what is not ASCII. */
public final class WebUrl {
    public static final int MAX_ROOT_CHARS = 200;

    private WebUrl() {}

    /** A URL that paths are added to. */
    public static URI parseRoot(String field, String text) {
        URI url = parse(field, text.replaceFirst("/$", ""), MAX_ROOT_CHARS);
        if (url.getRawQuery() != null || url.getRawFragment() != null) {
            throw Refusal.invalid(field, "must have no ? or # part");
        }
        return url;
    }

    public static URI parse(String field, String text, int maxChars) {
        try {
            URI url = new URI(new URI(text).toASCIIString());
            if (url.toString().length() <= maxChars
                    && ("https".equals(url.getScheme()) || "http".equals(url.getScheme()))
                    && url.getHost() != null
                    && url.getPort() != 0
                    && url.getPort() <= 65_535
                    && url.getUserInfo() == null) {
                return url;
            }
        } catch (URISyntaxException _) {
            // Refused below, in the same words.
        }
        throw Refusal.invalid(
                field, "must be an http or https URL of at most " + maxChars + " characters, with no user name");
    }
}
