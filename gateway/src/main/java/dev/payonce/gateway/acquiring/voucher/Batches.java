package dev.payonce.gateway.acquiring.voucher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.acquiring.voucher.VoucherTable.Draft;
import dev.payonce.gateway.core.degradation.AdmissionControl;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.file.BadFile;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.ProblemCode;
import java.io.IOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import tools.jackson.databind.node.ObjectNode;

/** Issues vouchers by the batch: all of one or none, and once for its number. */
public record Batches(
        Database database,
        BatchTable batches,
        VoucherTable table,
        AdmissionControl admissionControl,
        InstantSource clock) {
    /** The code on `line` was issued before. */
    private static final ProblemCode VOUCHER_EXISTS = ProblemCode.conflict("voucher_exists");

    private static final int ROWS_PER_STATEMENT = 5000;

    public Created<Batch> generate(MerchantId merchant, String batchNo, int count, Offer offer) {
        ObjectNode terms = CreateTerms.of(Map.of("source", Batch.Source.GENERATED));
        terms.put("count", count).setAll(CreateTerms.of(offer));
        Instant now = clock.instant();
        var batch = new Batch(
                batchNo,
                Batch.Source.GENERATED,
                offer.name(),
                count,
                count * offer.amount(),
                offer.currency(),
                false,
                now);
        Stream<VoucherFile.Line> lines =
                IntStream.rangeClosed(1, count).mapToObj(line -> new VoucherFile.Line(line, Code.random(), offer));
        return database.longTransaction(handle -> issue(handle, merchant, batch, terms, lines));
    }

    /** A file with the same vouchers is a repeat, whatever their order and its form. */
    public Created<Batch> read(MerchantId merchant, String batchNo, Path file, VoucherFile.Shared shared)
            throws IOException {
        return database.longTransaction(handle -> {
            List<VoucherFile.Line> lines = VoucherFile.read(file, shared);
            MessageDigest digest = Vault.sha256();
            lines.stream()
                    .map(line -> table.id(line.code()) + Json.write(line.offer()))
                    .sorted()
                    .forEach(text -> digest.update(text.getBytes(UTF_8)));
            ObjectNode terms = CreateTerms.of(Map.of("source", Batch.Source.FILE));
            terms.setAll(CreateTerms.of(shared));
            terms.put("count", lines.size()).put("file", HexFormat.of().formatHex(digest.digest(), 0, 16));
            long total = lines.stream().mapToLong(line -> line.offer().amount()).sum();
            var batch = new Batch(
                    batchNo,
                    Batch.Source.FILE,
                    shared.name(),
                    lines.size(),
                    total,
                    shared.currency(),
                    false,
                    clock.instant());
            return issue(handle, merchant, batch, terms, lines.stream());
        });
    }

    private Created<Batch> issue(
            Handle handle, MerchantId merchant, Batch batch, ObjectNode terms, Stream<VoucherFile.Line> lines) {
        if (!BatchTable.insert(handle, merchant, batch, terms)) {
            CreateTerms.requireSame(batches.terms(merchant, batch.batchNo()), terms.toString());
            return new Created<>(batches.get(merchant, batch.batchNo()), true);
        }
        admissionControl.requireMarketing(merchant);
        lines.gather(Gatherers.windowFixed(ROWS_PER_STATEMENT)).forEach(some -> insert(handle, merchant, batch, some));
        return new Created<>(batch, false);
    }

    private void insert(Handle handle, MerchantId merchant, Batch batch, List<VoucherFile.Line> lines) {
        List<Draft> drafts = lines.stream()
                .map(line -> table.draft(merchant, line.code(), line.offer(), batch.batchNo(), batch.createdAt()))
                .toList();
        Set<String> written = Set.copyOf(VoucherTable.INSERT.query(handle, drafts, row -> row.text("id")));
        for (int i = 0; i < drafts.size(); i++) {
            if (!written.contains(drafts.get(i).voucher().id())) {
                String line = Long.toString(lines.get(i).number());
                throw VOUCHER_EXISTS
                        .refuse("Line " + line
                                + ": a voucher with this code was issued before. None of the batch was issued.")
                        .with(BadFile.LINE, line);
            }
        }
    }
}
