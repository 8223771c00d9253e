package dev.payonce.gateway.acquiring.fx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** The bank's layouts, with made-up rates. */
class EcbFileTest {
    static final String XML = """
            <?xml version="1.0" encoding="UTF-8"?>
            <gesmes:Envelope xmlns:gesmes="http://www.gesmes.org/xml/2002-08-01" xmlns="http://www.ecb.int/vocabulary/2002-08-01/eurofxref">
              <gesmes:subject>Reference rates</gesmes:subject>
              <Cube>%s</Cube>
            </gesmes:Envelope>""";
    static final String DAY =
            "<Cube time='2025-03-07'><Cube currency='JPY' rate='160.35'/><Cube currency='CNY' rate='7.8000'/></Cube>";
    static final String EARLIER =
            "<Cube time=\"2025-03-06\"><Cube currency=\"USD\" rate=\"1.1\"/><Cube currency=\"CNY\" rate=\"7\"/></Cube>";
    static final String DAILY = "Date, JPY, CNY, \n07 March 2025, 160.35, 7.8000, \n";
    static final List<String> LAYOUTS = List.of(
            XML.formatted(DAY),
            XML.formatted(DAY + EARLIER),
            XML.formatted(EARLIER + DAY),
            DAILY,
            "\uFEFF" + DAILY.replace("07 ", "7 ").replace("\n", "\r\n"),
            "Date,JPY,CYP,CNY,\n2025-03-07,160.35,N/A,7.8,\n1999-01-04,133,0.58,N/A,\n");

    @TempDir
    Path folder;

    private List<ExchangeRate> read(String text) throws IOException {
        return EcbFile.read(Files.writeString(folder.resolve("rates"), text));
    }

    @ParameterizedTest
    @FieldSource("LAYOUTS")
    void everyLayoutGivesTheLatestDaysCrossRates(String text) throws IOException {
        assertThat(read(text))
                .map(rate -> rate.currency() + " " + rate.rate() + " " + rate.asOf())
                .containsExactly("EUR 7.8 2025-03-07T13:10:00Z", "JPY 0.04864359214 2025-03-07T13:10:00Z");
    }

    @Test
    void theZipIsReadAsItIsDownloaded() throws IOException {
        Path file = folder.resolve("eurofxref.zip");
        try (var zip = new ZipOutputStream(Files.newOutputStream(file))) {
            zip.putNextEntry(new ZipEntry("eurofxref.csv"));
            zip.write(DAILY.getBytes(UTF_8));
        }
        assertThat(EcbFile.read(file)).isEqualTo(read(DAILY));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Date,JPY,CNY\\n07/03/2025,160,7.8                      | date such as 2027-03-01 or 01 March 2027 on line 2
            Date,JPY,CNY\\n2025-03-07,"160,35",7.8                 | for JPY on line 2
            Date,JPY,CNY\\n2025-03-07,0,7.8                        | for JPY on line 2
            Date,JPY,CNY,\\n2025-03-07,160,7.                      | 3 columns on line 2
            Date,JPY\\n2025-03-07,160                              | no rate for CNY
            Date,ABC,CNY\\n2025-03-07,1,7.8                        | ABC, which is no currency
            Date,CNY\\n2025-03-07,7.8\\n2025-03-07,7.9             | two rates for CNY
            Date;JPY;CNY\\n2025-03-07;160;7.8                      | comma-separated
            <Cube><Cube time='2025-03-07'>                         | cut short
            <!DOCTYPE a [<!ENTITY b "c">]><Cube time='&b;'/>       | damaged
            PK, and no more                                        | damaged zip
            """)
    void aFaultRefusesTheFileAndIsNamed(String text, String cause) {
        assertThatThrownBy(() -> read(text.replace("\\n", "\n")))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            2025-03-04, 2025-03-05, an ordinary day
            2025-03-07, 2025-03-10, a weekend
            2025-04-17, 2025-04-22, Easter
            2027-03-25, 2027-03-30, an early Easter
            2049-04-15, 2049-04-20, an Easter that the rule corrects
            2025-04-30, 2025-05-02, the first of May
            2025-12-24, 2025-12-29, Christmas
            2026-12-31, 2027-01-04, the new year
            """)
    void ratesLastUntilTheEndOfTheBanksNextWorkingDay(LocalDate fixed, LocalDate lastGood, String across) {
        assertThat(EcbCalendar.staleAt(fixed))
                .as(across)
                .isEqualTo(
                        lastGood.plusDays(1).atStartOfDay(EcbCalendar.FRANKFURT).toInstant());
    }
}
