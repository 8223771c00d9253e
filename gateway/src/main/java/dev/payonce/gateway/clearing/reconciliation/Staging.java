package dev.payonce.gateway.clearing.reconciliation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.infra.database.DatabaseFailure;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.Fund;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.providers.bill.BillRow;
import dev.payonce.gateway.providers.bill.BillSummary;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/**
 * Streams a file's rows into the transaction's own table {@code bill_row}, by binary COPY. There an amount, and its
 * coupon, are negative if it left the account.
 */
final class Staging {
    private static final short COLUMNS = 13;
    private static final int BUFFER_BYTES = 1 << 18;
    private static final int MAX_TEXT_CHARS = 128;
    private static final byte[] HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(StandardCharsets.ISO_8859_1);
    private static final long POSTGRES_EPOCH_SECONDS =
            Instant.parse("2000-01-01T00:00:00Z").getEpochSecond();

    /**
     * What a whole file held.
     *
     * @param fingerprint equal for files with the same rows, whatever their order, their form and their times' precision
     * @param fees the sum over the rows that were staged
     * @param earliest the time of the earliest row
     * @param latest the time of the latest row
     */
    record Staged(BillSummary summary, long fingerprint, long fees, Instant earliest, Instant latest) {}

    /** Hands over a file's rows, and then says what it held. */
    interface Reader {
        BillSummary read(Consumer<BillRow> rows) throws IOException;
    }

    private final CopyIn copy;
    private final Predicate<BillRow> wanted;
    private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES).put(HEADER);
    private final MessageDigest digest = Vault.sha256();
    private long fingerprint;
    private long fees;
    private Instant earliest = Instant.MAX;
    private Instant latest = Instant.EPOCH;

    private Staging(CopyIn copy, Predicate<BillRow> wanted) {
        this.copy = copy;
        this.wanted = wanted;
    }

    static Staged load(Handle handle, Reader file, Predicate<BillRow> wanted) throws IOException {
        handle.execute("""
                CREATE TEMP TABLE bill_row (line bigint, moved_at timestamptz, amount bigint, fee bigint, coupon bigint, pending boolean,
                    kind text, no text COLLATE "C", provider_ref text, trace text COLLATE "C", fund_source text, fund_code text, original_no text COLLATE "C")""");
        try {
            return copy(handle.getConnection(), file, wanted);
        } catch (SQLException e) {
            throw new DatabaseFailure(e);
        }
    }

    private static Staged copy(Connection connection, Reader file, Predicate<BillRow> wanted)
            throws IOException, SQLException {
        CopyIn copy =
                connection.unwrap(PGConnection.class).getCopyAPI().copyIn("COPY bill_row FROM STDIN (FORMAT binary)");
        try {
            var staging = new Staging(copy, wanted);
            BillSummary summary = file.read(staging::take);
            staging.flush();
            copy.endCopy();
            return new Staged(summary, staging.fingerprint, staging.fees, staging.earliest, staging.latest);
        } finally {
            if (copy.isActive()) {
                copy.cancelCopy();
            }
        }
    }

    private void take(BillRow row) {
        int start = buffer.position();
        buffer.putShort(COLUMNS);
        putNumber(row.line());
        putNumber((row.time().getEpochSecond() - POSTGRES_EPOCH_SECONDS) * 1_000_000);
        int content = buffer.position();
        putNumber(row.signedAmount());
        putNumber(row.fee());
        putNumber(row.incoming() ? row.coupon() : -row.coupon());
        buffer.putInt(1).put((byte) (row.pending() ? 1 : 0));
        putText(row.kind() == BillRow.Kind.OTHER ? "adjustment" : Names.of(row.kind()));
        putText(row.no());
        putText(row.providerRef());
        putText(row.trace());

        digest.update(buffer.array(), content, buffer.position() - content);
        fingerprint += ByteBuffer.wrap(digest.digest()).getLong();
        Fund fund = row.paidWith();
        putText(fund == null ? "" : Names.of(fund.source()));
        putText(fund == null ? "" : fund.providerCode());

        putText(row.originalNo());
        earliest = row.time().isBefore(earliest) ? row.time() : earliest;
        latest = row.time().isAfter(latest) ? row.time() : latest;
        if (wanted.test(row)) {
            fees += row.fee();
        } else {
            buffer.position(start);
        }
        if (buffer.position() > BUFFER_BYTES / 2) {
            flush();
        }
    }

    private void putNumber(long number) {
        buffer.putInt(Long.BYTES).putLong(number);
    }

    /** Empty text is null. No provider's number is near the limit, and PostgreSQL's text cannot hold NUL. */
    private void putText(String text) {
        byte[] bytes = text.substring(0, Math.min(text.length(), MAX_TEXT_CHARS))
                .replace('\0', ' ')
                .getBytes(UTF_8);
        buffer.putInt(bytes.length == 0 ? -1 : bytes.length).put(bytes);
    }

    private void flush() {
        try {
            copy.writeToCopy(buffer.array(), 0, buffer.position());
            buffer.clear();
        } catch (SQLException e) {
            throw new DatabaseFailure(e);
        }
    }
}
