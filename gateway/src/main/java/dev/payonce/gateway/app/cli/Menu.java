package dev.payonce.gateway.app.cli;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** Every command, by what it works on. Only the one that is run has its options read, so more of them cost no time. */
final class Menu {
    record Entry(String name, String description) {}

    private record Group(String heading, List<Class<?>> commands) {}

    private static final List<Group> GROUPS = List.of(
            new Group("To run a gateway", List.of(DemoCommand.class, ServeCommand.class)),
            new Group(
                    "Daily work, through a running gateway's API",
                    List.of(
                            PayCommand.class,
                            PaymentCommands.class,
                            RefundCommands.class,
                            FindCommand.class,
                            ReportCommand.class,
                            SwitchCommands.class)),
            new Group(
                    "On an installation's database",
                    List.of(
                            MerchantCommands.class,
                            UserCommands.class,
                            KeyCommands.class,
                            ChannelCommands.class,
                            DiscrepancyCommands.class,
                            AuditCommand.class,
                            BackupCommand.class,
                            RestoreCommand.class,
                            MasterKeyCommands.class)),
            new Group("Others", List.of(BillCommand.class, CompletionCommand.class)));

    /** The launcher runs these itself. They close the last group. */
    static final List<Entry> LAUNCHED = List.of(
            new Entry("sandbox", "Runs the pretend providers alone."),
            new Entry("bench", "Measures payments a second, latency and CPU."),
            new Entry("drill", "Tries to break the promises, with faults and crashes."),
            new Entry("example", "Runs the example shop against a demo (in a checkout)."),
            new Entry("test", "Runs every check that CI runs (in a checkout)."),
            new Entry("fuzz", "Runs Jazzer on the parsers (in a checkout)."),
            new Entry("describe", "Writes openapi.json from the operations' declarations (in a checkout)."),
            new Entry("package", "Writes an archive that runs by itself (in a checkout)."));

    private Menu() {}

    static Stream<Class<?>> commands() {
        return GROUPS.stream().flatMap(group -> group.commands.stream());
    }

    static Optional<Class<?>> named(String name) {
        return commands().filter(command -> entry(command).name.equals(name)).findFirst();
    }

    static List<String> lines() {
        var lines = new ArrayList<String>();
        for (Group group : GROUPS) {
            lines.add("%n" + group.heading + ":");
            group.commands.forEach(command -> lines.add(line(entry(command))));
        }
        LAUNCHED.forEach(entry -> lines.add(line(entry)));
        return lines;
    }

    private static Entry entry(Class<?> type) {
        Command command = requireNonNull(type.getAnnotation(Command.class));
        return new Entry(command.name(), command.description()[0]);
    }

    private static String line(Entry entry) {
        return "  %-12s %s".formatted(entry.name, entry.description);
    }
}
