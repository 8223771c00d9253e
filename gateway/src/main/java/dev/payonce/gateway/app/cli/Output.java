package dev.payonce.gateway.app.cli;

import static java.util.stream.Collectors.joining;

import dev.payonce.gateway.infra.value.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

/** Prints records as a table for people, or as JSON for scripts. */
final class Output {
    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Spec
    private CommandSpec command;

    /** That of a command that has one. */
    static Output of(CommandLine command) {
        return command.getMixins().values().stream()
                .filter(Output.class::isInstance)
                .map(Output.class::cast)
                .findFirst()
                .orElseThrow();
    }

    /** Scripts get the whole, and people the brief form. */
    <T extends Record> void one(T whole, Function<T, Record> brief) {
        one(json ? whole : brief.apply(whole));
    }

    <T extends Record> void many(List<T> whole, Function<T, Record> brief) {
        many(json ? whole : whole.stream().map(brief).toList());
    }

    void report(Record whole, List<? extends Record> rows) {
        if (json) {
            one(whole);
        } else {
            many(rows);
        }
    }

    void onlyJson(Object value) {
        if (json) {
            print(Json.write(value));
        }
    }

    /** For people alone, so it goes to standard error. */
    void remark(String text) {
        command.commandLine().getErr().println(harmless(text));
    }

    void one(Record record) {
        if (json) {
            print(Json.write(record));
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
            print(Json.write(records));
        } else if (records.isEmpty()) {
            print("None.");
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
        return text.isEmpty() ? "-" : harmless(text);
    }

    /** A provider's words are shown too, and must not drive the terminal. */
    private static String harmless(String text) {
        return text.replaceAll("\\p{Cc}", " ");
    }

    private void print(String line) {
        command.commandLine().getOut().println(line);
    }

    private void table(List<List<String>> rows) {
        int[] widths = IntStream.range(0, rows.getFirst().size())
                .map(column -> rows.stream()
                        .mapToInt(row -> width(row.get(column)))
                        .max()
                        .orElseThrow())
                .toArray();
        for (List<String> row : rows) {
            print(IntStream.range(0, widths.length)
                    .mapToObj(column -> row.get(column) + " ".repeat(widths[column] - width(row.get(column))))
                    .collect(joining("  "))
                    .stripTrailing());
        }
    }

    private static int width(String text) {
        return text.codePoints().map(c -> Character.isIdeographic(c) ? 2 : 1).sum();
    }
}
