package dev.payonce.gateway.providers.connector;

import dev.payonce.gateway.providers.bill.BillKind;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;

/** A connector's daily bills. */
public interface BillSource {
    /** Writes a business day's file to {@code into}, replacing it. Its content counts only if it was fetched. */
    Fetch fetchBill(LocalDate date, BillKind kind, Path into) throws IOException;
}
