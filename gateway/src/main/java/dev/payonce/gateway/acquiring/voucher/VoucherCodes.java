package dev.payonce.gateway.acquiring.voucher;

import static dev.payonce.gateway.acquiring.voucher.VoucherFile.AMOUNT;
import static dev.payonce.gateway.acquiring.voucher.VoucherFile.CODE;
import static dev.payonce.gateway.acquiring.voucher.VoucherFile.MAX_USES;
import static dev.payonce.gateway.acquiring.voucher.VoucherFile.MIN_SPEND;
import static dev.payonce.gateway.acquiring.voucher.VoucherFile.STATUS;
import static dev.payonce.gateway.acquiring.voucher.VoucherFile.USED;
import static dev.payonce.gateway.acquiring.voucher.VoucherFile.VALID_FROM;
import static dev.payonce.gateway.acquiring.voucher.VoucherFile.VALID_UNTIL;

import dev.payonce.gateway.acquiring.voucher.VoucherTable.Issued;
import dev.payonce.gateway.infra.database.Snapshots;
import dev.payonce.gateway.infra.file.Column;
import dev.payonce.gateway.infra.file.Download;
import dev.payonce.gateway.infra.file.InCurrency;
import dev.payonce.gateway.infra.file.Spreadsheet.Heading;
import dev.payonce.gateway.infra.file.Table;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Words;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A batch's codes as a file, under the headings that an upload is read by. */
public record VoucherCodes(VoucherTable vouchers, BatchTable batches, Snapshots snapshots, InstantSource clock) {
    private record Line(Code code, Offer offer, long used, Voucher.Status status) implements InCurrency {
        Line(Issued issued, Instant now) {
            this(
                    issued.code(),
                    issued.voucher().offer(),
                    issued.voucher().used(),
                    issued.voucher().status(now));
        }

        @Override
        public String currency() {
            return offer.currency().getCurrencyCode();
        }

        @Nullable
        Instant lastSecond() {
            return offer.expiresAt() == null ? null : offer.expiresAt().minusSeconds(1);
        }
    }

    private static final Table<Line> TABLE = new Table<>(
            new Words("Vouchers", "优惠券"),
            List.of(
                    Column.text(en(CODE), zh(CODE), 24, line -> line.code().text()),
                    Column.money(en(AMOUNT), zh(AMOUNT), line -> line.offer().amount()),
                    Column.currency(),
                    Column.money(
                            en(MIN_SPEND), zh(MIN_SPEND), line -> line.offer().minSpend()),
                    Column.time(
                            en(VALID_FROM), zh(VALID_FROM), line -> line.offer().validFrom()),
                    Column.time(en(VALID_UNTIL), zh(VALID_UNTIL), Line::lastSecond),
                    Column.count(
                            en(MAX_USES), zh(MAX_USES), line -> line.offer().maxUses()),
                    Column.count(en(USED), zh(USED), Line::used),
                    Column.label(en(STATUS), zh(STATUS), line -> words(line.status()))));

    public Download file(MerchantId merchant, String batchNo, Download.Form form) {
        Batch batch = batches.get(merchant, batchNo);
        Instant now = clock.instant();
        return snapshots.read(handle -> Download.spooled(
                "vouchers-" + batch.batchNo().replaceAll("[:*]", "_"),
                TABLE,
                form,
                vouchers.ofBatch(handle, merchant, batchNo).map(issued -> new Line(issued, now))));
    }

    private static String en(Heading heading) {
        return heading.names().get(0);
    }

    private static String zh(Heading heading) {
        return heading.names().get(1);
    }

    private static Words words(Voucher.Status status) {
        return switch (status) {
            case ACTIVE -> new Words("Active", "可用");
            case NOT_STARTED -> new Words("Not started", "未生效");
            case EXPIRED -> new Words("Expired", "已过期");
            case USED_UP -> new Words("Used up", "已用完");
            case DISABLED -> new Words("Disabled", "已停用");
        };
    }
}
