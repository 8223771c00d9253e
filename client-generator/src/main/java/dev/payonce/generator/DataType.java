package dev.payonce.generator;

import com.palantir.javapoet.ClassName;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A Java type to write, and the schema that it stands for.
 *
 * @param releases the members that each release added, in their order
 * @param chosenTypes the name of a Java type, by field
 */
record DataType(
        Kind kind,
        ClassName name,
        String javadoc,
        Schema schema,
        List<List<String>> releases,
        Map<String, String> chosenTypes,
        Set<String> leftOut) {

    enum Kind {
        RECORD,
        BUILDER,
        ENUM
    }

    /** A type that the table does not name. */
    DataType(Kind kind, ClassName name, Schema schema) {
        this(kind, name, "", schema, List.of(), Map.of(), Set.of());
    }

    List<String> released() {
        return releases.stream().flatMap(List::stream).toList();
    }

    /** An enum's values, or another type's fields. Those that were released come first, and keep their order. */
    List<String> members() {
        Collection<String> described = kind == Kind.ENUM ? schema.values() : schema.fieldNames();
        return Stream.concat(released().stream(), described.stream())
                .distinct()
                .filter(member -> !leftOut.contains(member))
                .toList();
    }
}
