package dev.payonce.gateway.core.api;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.file.Download;
import dev.payonce.gateway.infra.schema.Default;
import dev.payonce.gateway.infra.value.Words;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a report is asked for as a file.
 *
 * @param format The kind of file. A file holds everything, and has no pages. Without it, the answer is JSON where the
 *     operation has JSON, and else CSV.
 * @param language The language of the file's headings.
 */
@Query
public record FileForm(
        Download.@Nullable Format format, @Default("zh") Words.Language language) {
    /** Empty if JSON is wanted. */
    public Optional<Download.Form> ifAsked() {
        return Optional.ofNullable(format).map(asked -> new Download.Form(asked, language));
    }

    /** For an operation that answers only with files. */
    public Download.Form orCsv() {
        return new Download.Form(requireNonNullElse(format, Download.Format.CSV), language);
    }
}
