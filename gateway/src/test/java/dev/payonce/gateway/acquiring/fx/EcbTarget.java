package dev.payonce.gateway.acquiring.fx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.fuzz.Target;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A file is refused, or gives one rate a currency, which goes stale after it was fixed. */
public final class EcbTarget implements Target {
    private static final String CSV = "Date, USD, JPY, CNY, \n01 March 2027, 1.08, N/A, 7.8, \n";

    @Override
    public List<byte[]> seeds() throws IOException {
        var zipped = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(zipped)) {
            zip.putNextEntry(new ZipEntry("eurofxref.csv"));
            zip.write(CSV.getBytes(UTF_8));
        }
        String xml = """
                <?xml version="1.0" encoding="UTF-8"?><Cube><Cube time='2027-03-01'>\
                <Cube currency='USD' rate='1.08'/><Cube currency='CNY' rate='7.8'/></Cube></Cube>""";
        return List.of(CSV.getBytes(UTF_8), xml.getBytes(UTF_8), zipped.toByteArray());
    }

    @Override
    public boolean take(byte[] input) throws IOException {
        return Target.readOrRefuse("rates", input, file -> {
            List<ExchangeRate> rates = EcbFile.read(file);
            assertThat(rates).map(ExchangeRate::currency).doesNotHaveDuplicates();
            assertThat(rates).allMatch(rate -> rate.staleAt().isAfter(rate.asOf()));
        });
    }
}
