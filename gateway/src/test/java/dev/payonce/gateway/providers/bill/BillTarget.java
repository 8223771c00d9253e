package dev.payonce.gateway.providers.bill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.fuzz.Target;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A bill is refused, or its rows can be stored and add up to its summary. Some inputs are packed first, to pass the checksums. */
public final class BillTarget implements Target {
    private static final Instant END = Instant.parse("9999-12-31T23:59:59Z");

    private static final List<Packing> PACKINGS = List.of(Packing.values());

    private enum Packing {
        NONE,
        NAMED_AS_UNIONPAY,
        ZIP,
        SHEET
    }

    @Override
    public List<byte[]> seeds() throws IOException {
        var seeds = new ArrayList<byte[]>();
        for (Sample sample : Sample.values()) {
            Packing packing = sample == Sample.UNIONPAY ? Packing.NAMED_AS_UNIONPAY : Packing.NONE;
            seeds.add(Target.choosing(PACKINGS.indexOf(packing), sample.bytes(sample.text(sample.rows(1, 3)))));
        }
        String funds = Sample.WECHAT_FUNDS.text(Sample.WECHAT_FUNDS.rows(1, 1));
        byte[] bytes = funds.getBytes(UTF_8);
        String rows = funds.lines()
                .map(line -> "<row r=\"1\"><c t=\"inlineStr\"><is><t>"
                        + line.replace(",", "</t></is></c><c t=\"inlineStr\"><is><t>") + "</t></is></c></row>")
                .collect(Collectors.joining());
        seeds.add(Target.choosing(PACKINGS.indexOf(Packing.SHEET), rows.getBytes(UTF_8)));
        seeds.add(Target.choosing(PACKINGS.indexOf(Packing.ZIP), bytes));
        for (byte[] packed : List.of(
                BillFiles.gzip(bytes),
                BillFiles.zip(Map.of("bill.csv", bytes)),
                BillFiles.xlsx(BillFiles.cells(funds)))) {
            seeds.add(Target.choosing(PACKINGS.indexOf(Packing.NONE), packed));
        }
        return seeds;
    }

    @Override
    public boolean take(byte[] input) throws IOException {
        Packing packing = PACKINGS.get(Target.choice(input) % PACKINGS.size());
        byte[] rest = Target.rest(input);
        byte[] bytes = switch (packing) {
            case NONE, NAMED_AS_UNIONPAY -> rest;
            case ZIP -> BillFiles.zip(Map.of("bill.csv", rest));
            case SHEET -> BillFiles.xlsx(new String(rest, UTF_8), "");
        };
        return Target.readOrRefuse(packing == Packing.NAMED_AS_UNIONPAY ? Sample.ZM : "bill", bytes, file -> {
            var rows = new ArrayList<BillRow>();
            BillSummary summary = Bills.read(file, rows::add);
            assertThat(rows).allMatch(row -> row.amount() >= 0 && row.time().isBefore(END));
            assertThat(summary.paymentsTotal())
                    .isEqualTo(rows.stream()
                            .filter(row -> row.kind() == BillRow.Kind.PAYMENT)
                            .mapToLong(BillRow::amount)
                            .sum());
            assertThat(summary.currency()).isNotNull();
        });
    }
}
