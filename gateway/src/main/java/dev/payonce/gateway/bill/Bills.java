package dev.payonce.gateway.bill;

import dev.payonce.gateway.value.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Reads any provider's bill, recognising it by its content. */
public final class Bills {
    private Bills() {}

    /**
     * Hands over each row in the file's order, and then says what the file held.
     *
     * @throws Refusal if the file is damaged or is no bill. Rows may have been handed over by then, and must not count
     */
    @SuppressWarnings("DoNotCallSuggester")
    public static BillSummary read(Path file, Consumer<BillRow> rows) throws IOException {
        throw new Refusal(Refusal.Kind.UNPROCESSABLE, "bad_bill", "No layout is known.");
    }
}
