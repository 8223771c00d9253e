package dev.payonce.gateway.acquiring.compliance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Rule;
import dev.payonce.gateway.infra.database.Broadcasts;
import dev.payonce.gateway.infra.database.Cache;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.limit.HeavyWork;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.ProblemCode;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;

/** The names that payers are screened against. Each node keeps them indexed in memory. */
public final class SanctionsList {
    /** The change is so large that it is taken only with `confirm`. */
    private static final ProblemCode NEEDS_CONFIRMING = ProblemCode.conflict("needs_confirming");

    /**
     * One of the two files of the sanctions list, as it was last imported.
     *
     * @param file `sdn` has the names, and `alt` their aliases.
     * @param names How many names were read from it.
     * @param sha256 The SHA-256 of the names that were read.
     * @param importedAt When it was imported.
     */
    @SchemaName(value = "SanctionsFile", page = "SanctionsFiles")
    public record Part(OfacFile file, long names, String sha256, Instant importedAt) {}

    private record Loaded(List<Part> parts, NameIndex index) {}

    private static final String ALL = "all";
    private static final TypeReference<List<SanctionedName>> NAMES = new TypeReference<>() {};

    private final Cache<Loaded> cache;
    private final Changes changes;
    private final InstantSource clock;

    SanctionsList(Database database, Broadcasts broadcasts, Changes changes, InstantSource clock) {
        this.changes = changes;
        this.clock = clock;
        cache = new Cache<>(database, broadcasts, "sanctions", (_, earlier) -> reload(database, earlier));
    }

    /** Empty until a file has been imported. */
    public List<Part> parts() {
        return loaded().parts();
    }

    /** The listed names that this one may be, closest first. */
    public List<SanctionedName> matches(String name) {
        Payer.requireName("name", name);
        return loaded().index().matches(name);
    }

    /**
     * Puts these names in force in place of the file's earlier ones.
     *
     * @param confirmed whether the author stands by a file that has lost a tenth of its names, as a cut download has
     */
    public Part replace(Author author, OfacFile file, List<SanctionedName> names, boolean confirmed) {
        String json = Json.write(names);
        var part = new Part(
                file,
                names.size(),
                HexFormat.of().formatHex(Vault.sha256().digest(json.getBytes(UTF_8))),
                clock.instant());
        Rule rule = Rule.of(null, "sanctions_list", Names.of(file));
        Part inForce = cache.update(
                ALL,
                handle -> changes.apply(handle, author, rule, edit -> {
                    Part old = parts(handle).stream()
                            .filter(each -> each.file() == file)
                            .findFirst()
                            .orElse(null);
                    if (old != null && old.sha256().equals(part.sha256())) {
                        return old;
                    }
                    if (old != null && !confirmed && part.names() * 10 < old.names() * 9) {
                        throw NEEDS_CONFIRMING.refuse(
                                "This file has " + part.names() + " names, and the one in force has " + old.names()
                                        + ". If it is whole, send it again with confirm set to true.");
                    }
                    handle.execute("DELETE FROM sanctions_file WHERE file = ?", Names.of(file));
                    handle.execute(
                            "INSERT INTO sanctions_file VALUES (?, ?, ?, ?, ?)",
                            Names.of(file),
                            part.names(),
                            part.sha256(),
                            part.importedAt(),
                            json);
                    edit.record(old, part);
                    return part;
                }));
        // Indexed now, so that no payment on this node waits for it.
        loaded();
        return inForce;
    }

    private Loaded loaded() {
        return requireNonNull(cache.get(ALL));
    }

    /** The list is large, so it is read and indexed only if one of its files has changed. */
    private static Loaded reload(Database database, @Nullable Loaded earlier) {
        return earlier != null && earlier.parts().equals(database.with(SanctionsList::parts))
                ? earlier
                : HeavyWork.run(() -> database.snapshot(SanctionsList::load));
    }

    private static Loaded load(Handle handle) {
        List<SanctionedName> names =
                handle
                        .select("SELECT listed FROM sanctions_file ORDER BY file DESC")
                        .mapTo(String.class)
                        .list()
                        .stream()
                        .flatMap(json -> Json.MAPPER.readValue(json, NAMES).stream())
                        .toList();
        return new Loaded(parts(handle), new NameIndex(names));
    }

    private static List<Part> parts(Handle handle) {
        return Select.on(handle, "SELECT file, names, sha256, imported_at FROM sanctions_file ORDER BY file DESC")
                .list(Row.into(Part.class));
    }
}
