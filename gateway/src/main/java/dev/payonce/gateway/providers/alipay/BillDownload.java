package dev.payonce.gateway.providers.alipay;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.connector.ConnectorConfig;
import dev.payonce.gateway.providers.connector.Fetch;
import dev.payonce.gateway.providers.connector.Form;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Asks for a bill's link and downloads it. Alipay gives no hash or signature, so TLS is all that vouches for a file. */
record BillDownload(ConnectorConfig account, Client client) {
    private static final Pattern BILL_HOST = Pattern.compile("[a-z0-9.-]+\\.alipay(dev)?\\.com");
    private static final byte[] ZIP = {'P', 'K'};

    Fetch fetch(LocalDate date, BillKind kind, Path into) throws IOException {
        Answer answer = client.call(
                "alipay.data.dataservice.bill.downloadurl.query",
                Client.about(new Form()
                        .with("bill_type", kind == BillKind.TRADES ? "trade" : "signcustomer")
                        .with("bill_date", date.toString())
                        .with("secure", "true")));
        if (!answer.verified() || !answer.result().equals(Answer.OK)) {
            return absence(answer);
        }
        Form fields = answer.fields();
        if (!fields.has("bill_download_url") && fields.get("bill_file_code").startsWith("EMPTY_DATA")) {
            return Fetch.NONE;
        }
        int status = account.wire().download("GET", link(fields.get("bill_download_url")), Map.of(), new byte[0], into);
        if (status != 200) {
            throw new IOException("Alipay answered the download with HTTP " + status);
        }
        try (InputStream file = Files.newInputStream(into)) {
            if (!Arrays.equals(file.readNBytes(ZIP.length), ZIP)) {
                throw new IOException("Alipay's download is not a zip file. Its link may have expired");
            }
        }
        return Fetch.FETCHED;
    }

    private static Fetch absence(Answer answer) throws IOException {
        String code = answer.code().toUpperCase(Locale.ROOT);
        return switch (code.substring(code.indexOf('.') + 1)) {
            case "BILL_NOT_EXIST" -> Fetch.NONE_OR_NOT_READY;
            case "NO_BILL_DATA", "BILL_DATE_BEFORE_REGISTRATION" ->
                answer.verified() ? Fetch.NONE : Fetch.NONE_OR_NOT_READY;
            default ->
                throw new IOException(
                        "Alipay answered " + answer.code() + (answer.verified() ? "" : " (" + answer.doubt() + ")"));
        };
    }

    /** A link is followed to the channel's own host, or to one of Alipay's and then over TLS only. */
    private URI link(String text) throws IOException {
        try {
            var link = new URI(text);
            String authority = requireNonNullElse(link.getRawAuthority(), "");
            String target = link.getRawPath() + (link.getRawQuery() == null ? "" : "?" + link.getRawQuery());
            if (authority.equals(account.url().getRawAuthority())) {
                return new URI(account.url().getScheme() + "://" + authority + target);
            }
            if (BILL_HOST.matcher(authority).matches()) {
                return new URI("https://" + authority + target);
            }
        } catch (URISyntaxException _) {
            // Refused below, in the same words.
        }
        throw new IOException("Alipay's bill_download_url is not on Alipay's hosts or the channel's own");
    }
}
