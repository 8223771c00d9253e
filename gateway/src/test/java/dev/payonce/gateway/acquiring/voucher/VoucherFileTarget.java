package dev.payonce.gateway.acquiring.voucher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.fuzz.Target;
import dev.payonce.gateway.infra.value.Money;
import java.io.IOException;
import java.util.List;

/** A file is refused, or holds distinct codes, each worth an amount that a request could name. */
public final class VoucherFileTarget implements Target {
    @Override
    public List<byte[]> seeds() {
        return Target.texts(
                "code,amount,min_spend,valid_from,valid_until,max_uses\nTEA-2027-A,5.00,20,2027-01-01,2027-03-01 12:00:00,2\n",
                "\ufeffcode;amount\r\n\"TEA-2027-B\";5\r\nTEA-2027-C;7.5\r\n");
    }

    @Override
    public boolean take(byte[] input) throws IOException {
        return Target.readOrRefuse("vouchers", input, file -> {
            List<VoucherFile.Line> lines = VoucherFile.read(file, new VoucherFile.Shared(null, Money.CNY, null));
            assertThat(lines).map(line -> line.code().text()).doesNotHaveDuplicates();
            assertThat(lines)
                    .allSatisfy(line -> assertThat(line.offer().amount()).isBetween(1L, Money.MAX_MINOR));
        });
    }
}
