package dev.payonce.gateway.acquiring.compliance;

import dev.payonce.gateway.infra.schema.SchemaName;
import org.jspecify.annotations.Nullable;

/**
 * One name on the sanctions list.
 *
 * @param entry The list's number for the party, which its aliases share.
 * @param name The name as the list spells it.
 * @param kind `individual`, `entity`, `vessel` or `aircraft`. For an alias, `aka`, `fka` or `nka`.
 * @param programs The sanctions programs that it is listed under, or null.
 * @param remarks What tells apart people of the same name, such as a date of birth, or null.
 */
@SchemaName("ListedName")
public record SanctionedName(
        long entry,
        String name,
        String kind,
        @Nullable String programs,
        @Nullable String remarks) {}
