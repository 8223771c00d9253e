package dev.payonce.gateway.acquiring.compliance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** OFAC's layout and the matching of names. Every name is made up. */
class ScreeningTest {
    private static final List<String> NAMES = List.of(
            "VILLAINOVA, Exampla",
            "NONESUCH SMUGGLING CO., LTD.",
            "AL-FAKEI, Abd Al Testim Nemo",
            "MOU, Xugou",
            "O'NOTREAL, Lodz Strasse",
            "FICTEX, S.A.",
            "JIA, Wu You");
    private static final NameIndex INDEX = new NameIndex(IntStream.range(0, NAMES.size())
            .mapToObj(i -> new SanctionedName(i, NAMES.get(i), "individual", null, null))
            .toList());

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            exampla villainova         | 0 | case and order
            ÉXÀMPLA VILLAÍNOVÁ         | 0 | accents
            Ｅｘａｍｐｌａ　Villainova | 0 | full width
            Ex\u200bampla Vi\u0301llainova | 0 | invisible and combining marks
            Dr. Exampla M. Villainova  | 0 | more words
            Examlpa Vilainova          | 0 | slips
            Эxampla Виллаинова         | 0 | Cyrillic
            Nonesuch Smuggling Limited | 1 | a company's form
            Abdaltestim Alfakei        | 2 | words written together
            Nemo al Fakei              | 2 | fewer words
            某虚构                     | 3 | Chinese characters
            Xu-gou Mou                 | 3 | words written apart
            贾乌有                     | 6 | a given name that the list writes apart
            Łódź Straße O’Notreal      | 4 | letters that are more than an accent
            Fictex                     | 5 | a name of one word
            Villainova                 |   | one word of a longer name
            Exampla Goodova            |   | a shared given name
            Exampla Exampla            |   | one word twice
            Fictex Testa               |   | more than a name of one word
            Mao Xugou                  |   | a short word that differs
            某虚实                     |   | another given name
            """)
    void aNameMatchesDespiteItsSpellingButNotOnOneWord(String name, Long entry, String why) {
        assertThat(INDEX.matches(name))
                .as(why)
                .map(SanctionedName::entry)
                .isEqualTo(Stream.ofNullable(entry).toList());
    }

    @Test
    void theClosestOfManyNamesakesComeFirst() {
        List<SanctionedName> namesakes = IntStream.range(0, 100)
                .mapToObj(i -> new SanctionedName(
                        i, i == 99 ? "NEMO, Testa" : "NEMO, Testa Word" + i, "individual", null, null))
                .toList();
        assertThat(new NameIndex(namesakes).matches("Testa Nemo"))
                .hasSize(NameIndex.MAX_MATCHES)
                .startsWith(namesakes.getLast());
    }

    @Test
    void bothFilesAreReadAsTheyArePublished() throws IOException {
        String sdn = """
                11,"NEMO, Testa ""T""\","individual","ONE] [TWO",-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,"DOB 1900."\r
                12,"FICTEX",-0- ,"ONE",-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0- \r
                \u001a""";
        assertThat(read(OfacFile.SDN, sdn))
                .containsExactly(
                        new SanctionedName(11, "NEMO, Testa \"T\"", "individual", "ONE, TWO", "DOB 1900."),
                        new SanctionedName(12, "FICTEX", "entity", "ONE", null));
        assertThat(read(OfacFile.ALT, "\uFEFF12,501,\"fka\",\"FICTO\",-0- \r\n\r\n\u001a"))
                .containsExactly(new SanctionedName(12, "FICTO", "fka", null, null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SDN | 12,501,"aka","FICTO",-0-                | 5 comma-separated columns on line 1, and SDN.CSV has 12
            ALT | 12,501,"aka","FICTO",-0-\\n13,502,"aka" | on line 2
            ALT | ent_num,alt_num,type,name,remarks       | has no header
            ALT | 12,501,"aka",-0- ,-0-                   | needs a name
            ALT | 12,501,"aka","FICT\uFFFD",-0-           | not UTF-8
            ALT | \\n                                     | from 1 to
            """)
    void aLineThatMayHideANameRefusesTheFile(OfacFile file, String text, String cause) {
        assertThatThrownBy(() -> read(file, text.replace("\\n", "\n")))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aFileWithMoreWordsThanTheIndexMayHoldIsRefused() {
        String line = "1,1,aka," + "ab ".repeat(50) + ",\n";

        assertThatThrownBy(() -> read(OfacFile.ALT, line.repeat(20_001))).hasMessageContaining("1000000 words");
    }

    private List<SanctionedName> read(OfacFile file, String text) throws IOException {
        return file.read(Files.writeString(folder.resolve("list"), text));
    }
}
