package dev.payonce.gateway.app.cli;

import dev.payonce.client.PayOnceException;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.DatabaseFailure;
import dev.payonce.gateway.infra.postgres.DataFolderException;
import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. Exit status 0 is success, 1 is a failure, 2 is a command that was not understood, and {@link Answers} has the rest. */
@Command(
        name = "payonce",
        description = "A gateway for WeChat Pay, Alipay and UnionPay QR payments that moves money exactly once.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        usageHelpWidth = 100)
public final class Main implements Callable<Integer> {
    @Spec
    private CommandSpec root;

    private Main() {}

    public static void main(String[] args) {
        System.setProperty("java.util.logging.manager", Logging.class.getName());
        Heap.keepSmall();
        Lifetime.exit(() -> commandLine(args).execute(args));
    }

    /** Knows only the command that these arguments name. */
    static CommandLine commandLine(String... args) {
        var line = new CommandLine(new Main());
        Menu.named(args.length == 0 ? "" : args[0])
                .ifPresentOrElse(
                        line::addSubcommand,
                        () -> line.getCommandSpec()
                                .usageMessage()
                                .customSynopsis("payonce COMMAND [--help]")
                                .footer(Menu.lines().toArray(String[]::new)));
        return line.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Duration.class, Main::duration)
                .registerConverter(Provider.class, Main::provider)
                .setParameterExceptionHandler((mistake, _) -> misused(mistake))
                .setExecutionExceptionHandler((failure, command, _) -> failed(failure, command));
    }

    @Override
    public Integer call() {
        root.commandLine().usage(root.commandLine().getErr());
        return ExitCode.USAGE;
    }

    private static Duration duration(String text) {
        if (!text.matches("[0-9]{1,5}[smhd]?")) {
            throw new TypeConversionException("must be seconds, or a number and a unit, such as 90s, 30m, 24h or 7d");
        }
        return Duration.parse((text.endsWith("d") ? "P" : "PT") + text + (text.matches("[0-9]+") ? "s" : ""));
    }

    private static Provider provider(String name) {
        try {
            return Provider.named(name);
        } catch (IllegalArgumentException _) {
            throw new TypeConversionException("must be one of "
                    + Provider.choices().stream().map(Provider::name).collect(Collectors.joining(", ")));
        }
    }

    /** A stray argument may be a password or a key, so only what looks like a name is quoted back. */
    private static int misused(ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        String message = String.valueOf(mistake.getMessage()).replaceAll("[^\\s']*://\\S*", "...");
        if (mistake instanceof UnmatchedArgumentException unmatched) {
            String first = unmatched.getUnmatched().getFirst().split("=", 2)[0];
            message = first.matches("[a-zA-Z-]{1,20}") ? "Unknown argument " + first : "An argument is out of place";
        } else if (!command.getSubcommands().isEmpty()) {
            command.usage(command.getErr());
            return ExitCode.USAGE;
        }
        command.getErr().println(message + ". See: " + command.getCommandSpec().qualifiedName() + " --help");
        return ExitCode.USAGE;
    }

    /** What an operator can put right is told in one line. Anything else is a bug, and keeps its stack trace. */
    private static int failed(Exception failure, CommandLine command) throws Exception {
        if (failure instanceof PayOnceException answer) {
            return Answers.tell(answer, Output.of(command));
        }
        String message = switch (failure) {
            case UncheckedIOException unchecked -> String.valueOf(unchecked.getMessage());
            case NoSuchFileException missing -> missing.getFile() + " is missing.";
            case AccessDeniedException denied -> "Permission denied on " + denied.getFile() + ".";
            case FileAlreadyExistsException exists -> exists.getFile() + " is not a folder.";
            case Refusal _, DataFolderException _, DatabaseFailure _, IOException _ ->
                String.valueOf(failure.getMessage());
            default -> throw failure;
        };
        command.getErr().println(message.strip().replaceAll("\\s*\\p{Cc}+\\s*", " "));
        return ExitCode.SOFTWARE;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {"PayOnce " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
