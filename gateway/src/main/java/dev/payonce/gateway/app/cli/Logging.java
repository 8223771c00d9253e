package dev.payonce.gateway.app.cli;

import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.LogContext;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.logging.ConsoleHandler;
import java.util.logging.Formatter;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.ObjectWriter;

/**
 * The log: one JSON object a line on standard error, with only warnings from libraries. It reads no configuration, so
 * nothing can switch on a library's wire log, which would show keys and pay codes.
 */
public final class Logging extends LogManager {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX").withZone(ZoneOffset.UTC);

    private static volatile Level ownLevel = Level.INFO;

    /** For a command or the demo, which prints what matters itself. It must come before the loggers are made. */
    static void onlyWarnings() {
        ownLevel = Level.WARNING;
    }

    @Override
    public void readConfiguration() {}

    /** The JDK resets logging as soon as the process is told to stop, which would silence the shutdown. */
    @Override
    public void reset() {}

    @Override
    public boolean addLogger(Logger logger) {
        if (logger.getName().isEmpty()) {
            var console = new ConsoleHandler();
            console.setFormatter(new JsonLine());
            logger.addHandler(console);
        } else {
            logger.setLevel(levelOf(logger.getName()));
        }
        return super.addLogger(logger);
    }

    private static Level levelOf(String logger) {
        if (logger.startsWith("org.postgresql") || logger.startsWith("org.flywaydb")) {
            // Its warnings quote the URL, password and all. Its failures are thrown, and logged by whoever asked.
            // Schema tells of Flyway's failures in our own words.
            return Level.OFF;
        }
        return logger.startsWith("dev.payonce.") ? ownLevel : Level.WARNING;
    }

    /** It runs on the thread that logs, and so knows its context. Text from outside stays inside its string. */
    static final class JsonLine extends Formatter {
        /** Escaped, a record reads the same in any locale, and holds no character that could pass for a line break. */
        private static final ObjectWriter ASCII = Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);

        @Override
        public String format(LogRecord record) {
            String source = String.valueOf(record.getLoggerName());
            var fields = new LinkedHashMap<String, Object>();
            fields.put("time", TIME.format(record.getInstant()));
            fields.put("level", record.getLevel().getName());
            fields.put("source", source.substring(source.lastIndexOf('.') + 1));
            LogContext.addTo(fields);
            fields.put("message", formatMessage(record));
            if (record.getThrown() != null) {
                var trace = new StringWriter();
                record.getThrown().printStackTrace(new PrintWriter(trace));
                fields.put("error", trace.toString().strip());
            }
            return ASCII.writeValueAsString(fields) + System.lineSeparator();
        }
    }
}
