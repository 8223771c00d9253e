package dev.payonce.gateway.cli;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.logging.ConsoleHandler;
import java.util.logging.Formatter;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/**
 * The log: one line a record on standard error, with only warnings from libraries. It reads no configuration, so
 * nothing can switch on a library's wire log, which would show keys and pay codes.
 */
public final class Logging extends LogManager {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX").withZone(ZoneOffset.UTC);

    @Override
    public void readConfiguration() {}

    /** The JDK resets logging as soon as the process is told to stop, which would silence the shutdown. */
    @Override
    public void reset() {}

    @Override
    public boolean addLogger(Logger logger) {
        if (logger.getName().isEmpty()) {
            var console = new ConsoleHandler();
            console.setFormatter(new OneLine());
            logger.addHandler(console);
        } else {
            logger.setLevel(levelOf(logger.getName()));
        }
        return super.addLogger(logger);
    }

    private static Level levelOf(String logger) {
        if (logger.startsWith("org.postgresql")) {
            // Its warnings quote the URL, password and all. Its failures are thrown, and logged by whoever asked.
            return Level.OFF;
        }
        return logger.startsWith("dev.payonce.") ? Level.INFO : Level.WARNING;
    }

    /** Line breaks and control characters are replaced, so that no text from outside can forge a record. */
    static final class OneLine extends Formatter {
        @Override
        public String format(LogRecord record) {
            var text = new StringWriter().append(formatMessage(record));
            if (record.getThrown() != null) {
                record.getThrown().printStackTrace(new PrintWriter(text.append(": ")));
            }
            String source = String.valueOf(record.getLoggerName());
            return "%s %s %s %s%n"
                    .formatted(
                            TIME.format(record.getInstant()),
                            record.getLevel().getName(),
                            source.substring(source.lastIndexOf('.') + 1),
                            text.toString().strip().replaceAll("(\\R|\\p{Cc})+", " | "));
        }
    }
}
