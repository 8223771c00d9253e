package dev.payonce.gateway.providers.wechat;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.file.InputFile;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.connector.Fetch;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.Optional;

/** Asks for a bill's link, downloads it, and holds the file to the hash in the signed answer. */
record BillDownload(Api api, ProviderKeys keys) {

    Fetch fetch(LocalDate date, BillKind kind, Path into) throws IOException {
        String call = switch (kind) {
            case TRADES -> "/v3/bill/tradebill?bill_type=ALL";
            case FUNDS -> "/v3/bill/fundflowbill?account_type=BASIC";
        };
        Reply reply = api.get(call + "&bill_date=" + date + "&tar_type=GZIP");
        Message answer = Message.of(reply.body());
        Optional<String> doubt = keys.doubt(reply.headers(), reply.body());
        if (!reply.successful()) {
            return switch (answer.word("code").replace("_", "")) {
                case "STATEMENTCREATING" -> Fetch.NOT_READY;
                // Anything on the way could have written an error that is not signed.
                case "NOSTATEMENTEXIST" -> doubt.isEmpty() ? Fetch.NONE : Fetch.NONE_OR_NOT_READY;
                default ->
                    throw new IOException(
                            ("WeChat Pay answered HTTP " + reply.status() + " " + answer.word("code")).strip());
            };
        }
        if (doubt.isPresent()) {
            throw new IOException("WeChat Pay's answer cannot be verified: " + doubt.get());
        }
        int status = api.download(target(answer), into);
        if (status != 200) {
            throw new IOException("WeChat Pay answered the download with HTTP " + status);
        }
        if (!answer.word("hash_type").equals("SHA1") || !sha1(into).equalsIgnoreCase(answer.text("hash_value"))) {
            throw new IOException("The downloaded bill does not match WeChat Pay's hash");
        }
        return Fetch.FETCHED;
    }

    /** Only the link's path and query are used, so the merchant's signature goes to no host but the channel's own. */
    private static String target(Message answer) throws IOException {
        try {
            var link = new URI(requireNonNullElse(answer.text("download_url"), "")).normalize();
            String path = requireNonNullElse(link.getRawPath(), "");
            if (path.startsWith("/v3/bill")) {
                return link.getRawQuery() == null ? path : path + "?" + link.getRawQuery();
            }
        } catch (URISyntaxException _) {
            // Refused below, in the same words.
        }
        throw new IOException("WeChat Pay's download_url is not the link of a bill");
    }

    /** The hash is that of the unpacked bytes. */
    private static String sha1(Path gzip) throws IOException {
        try (InputStream packed = Files.newInputStream(gzip);
                var in = new DigestInputStream(
                        InputFile.gunzip(packed, Files.size(gzip)), MessageDigest.getInstance("SHA-1"))) {
            in.transferTo(OutputStream.nullOutputStream());
            return HexFormat.of().formatHex(in.getMessageDigest().digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
