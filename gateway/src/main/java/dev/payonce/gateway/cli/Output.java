package dev.payonce.gateway.cli;

import static java.util.stream.Collectors.joining;

import dev.payonce.gateway.value.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** Prints records as a table for people, or as JSON for scripts. The names are the same in both. */
final class Output {
    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    void one(Record record) {
        if (json) {
            System.out.println(Json.write(record));
        } else {
            table(tree(record)
                    .propertyStream()
                    .filter(field -> !field.getValue().isNull())
                    .map(field -> List.of(field.getKey(), cell(field.getValue())))
                    .toList());
        }
    }

    void many(List<? extends Record> records) {
        if (json) {
            System.out.println(Json.write(records));
        } else if (records.isEmpty()) {
            System.out.println("None.");
        } else {
            var rows = new ArrayList<List<String>>();
            rows.add(tree(records.getFirst()).propertyNames().stream()
                    .map(name -> name.toUpperCase(Locale.ROOT))
                    .toList());
            records.forEach(record ->
                    rows.add(tree(record).valueStream().map(Output::cell).toList()));
            table(rows);
        }
    }

    private static JsonNode tree(Record record) {
        return Json.MAPPER.valueToTree(record);
    }

    private static String cell(JsonNode value) {
        String text = switch (value.getNodeType()) {
            case ARRAY -> value.valueStream().map(Output::cell).collect(joining(","));
            case OBJECT ->
                value.propertyStream()
                        .map(field -> field.getKey() + "=" + cell(field.getValue()))
                        .collect(joining(","));
            case BOOLEAN -> value.booleanValue() ? "yes" : "no";
            default -> value.isNull() ? "" : value.asString();
        };
        // A provider's words are shown too, and must not drive the terminal.
        return text.isEmpty() ? "-" : text.replaceAll("\\p{Cc}", " ");
    }

    private static void table(List<List<String>> rows) {
        int[] widths = IntStream.range(0, rows.getFirst().size())
                .map(column -> rows.stream()
                        .mapToInt(row -> width(row.get(column)))
                        .max()
                        .orElseThrow())
                .toArray();
        for (List<String> row : rows) {
            System.out.println(IntStream.range(0, widths.length)
                    .mapToObj(column -> row.get(column) + " ".repeat(widths[column] - width(row.get(column))))
                    .collect(joining("  "))
                    .stripTrailing());
        }
    }

    private static int width(String text) {
        return text.codePoints().map(c -> Character.isIdeographic(c) ? 2 : 1).sum();
    }
}
