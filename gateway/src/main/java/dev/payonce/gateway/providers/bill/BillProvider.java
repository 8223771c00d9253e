package dev.payonce.gateway.providers.bill;

import dev.payonce.gateway.infra.file.TextFile;
import java.util.List;
import java.util.Optional;

/** A provider whose bills {@link Bills} can read. */
public interface BillProvider {
    List<BillFormat> billFormats();

    /** If the file is one of its own that people mistake for a bill: what to tell them. */
    default Optional<String> explainOtherFile(TextFile file) {
        return Optional.empty();
    }
}
