package dev.payonce.gateway.providers.unionpay;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.outbound.Outbound;
import dev.payonce.gateway.providers.connector.ConnectorConfig;
import dev.payonce.gateway.providers.connector.Fetch;
import dev.payonce.gateway.providers.connector.Form;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.zip.InflaterInputStream;

/** Fetches the day's zip file, which UnionPay sends as one field of a signed answer. */
final class BillDownload {
    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("MMdd");
    private static final Map<String, URI> FILE_HOSTS = Map.of(
            "gateway.95516.com", URI.create("https://filedownload.95516.com"),
            "gateway.test.95516.com", URI.create("https://filedownload.test.95516.com"));

    private final ConnectorConfig account;
    private final Client client;
    private final URI url;

    BillDownload(ConnectorConfig account, Client client) {
        this.account = account;
        this.client = client;
        url = FILE_HOSTS
                .getOrDefault(requireNonNullElse(account.url().getHost(), ""), account.url())
                .resolve("/");
    }

    Fetch fetch(LocalDate date, Path into) throws IOException {
        Form request = new Form()
                .with("txnType", "76")
                .with("txnSubType", "01")
                .with("settleDate", DAY.format(date))
                .with("fileType", "00")
                .with("txnTime", UnionPay.TIME.format(account.clock().instant()));
        Path spool = Files.createTempFile(into.toAbsolutePath().getParent(), "answer", null);
        try {
            int status = account.wire().download("POST", url, Form.HEADERS, client.signed(request), spool);
            if (status != 200) {
                throw new IOException("UnionPay answered HTTP " + status);
            }
            FileAnswer file = FileAnswer.read(spool);
            Answer answer = client.verify(file.fields(), file.digest());
            if (answer.code().equals("98")) {
                return Fetch.NONE_OR_NOT_READY;
            }
            if (!answer.verified() || !answer.code().equals("00")) {
                throw new IOException(
                        "UnionPay answered " + answer.code() + (answer.verified() ? "" : " (" + answer.doubt() + ")"));
            }
            for (String field : List.of("merId", "settleDate")) {
                if (file.fields().has(field) && !file.fields().get(field).equals(request.get(field))) {
                    throw new IOException("UnionPay's answer has another " + field);
                }
            }
            unpack(file, into);
            return Fetch.FETCHED;
        } finally {
            Files.deleteIfExists(spool);
        }
    }

    private static void unpack(FileAnswer answer, Path into) throws IOException {
        try (var zip = new InflaterInputStream(Base64.getMimeDecoder().wrap(answer.content()));
                OutputStream out = Files.newOutputStream(into)) {
            Outbound.copy(zip, out, ConnectorConfig.Wire.MAX_FILE_BYTES);
        }
    }
}
