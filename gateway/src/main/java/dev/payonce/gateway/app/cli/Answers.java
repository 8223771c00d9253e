package dev.payonce.gateway.app.cli;

import dev.payonce.client.Failed;
import dev.payonce.client.Outcome;
import dev.payonce.client.PayOnceException;
import dev.payonce.client.Pending;
import dev.payonce.client.Problem;
import dev.payonce.client.Refused;
import dev.payonce.client.Succeeded;
import dev.payonce.client.Unknown;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Currency;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;

/** What a gateway answered, as a command's output and exit status. Only {@link #FAILED} proves that no money moved. */
final class Answers {
    static final int FAILED = 3;
    static final int UNKNOWN = 4;
    static final int REFUSED = 5;

    static final String STATUSES =
            "%nExit status: 0 paid or succeeded; 3 failed or closed; 4 not known yet, so repeat the"
                    + " command and take no new number; 5 refused, with nothing recorded.";

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss xxx").withZone(ZoneId.systemDefault());

    private Answers() {}

    /** What a script gets in place of the resource. */
    private record Trouble(String status, @Nullable String code, String detail) {}

    static <T extends Record> int tell(Outcome<T> outcome, Function<T, Record> brief, Output output) {
        return switch (outcome) {
            case Succeeded<T>(T value) -> {
                output.one(value, brief);
                yield ExitCode.OK;
            }
            case Failed<T>(T value) -> {
                output.one(value, brief);
                yield FAILED;
            }
            case Pending<T>(T value) -> {
                output.one(value, brief);
                output.remark("Not known yet, which is not failed. Ask again, and take no new number.");
                yield UNKNOWN;
            }
            case Refused<T> refused -> refused(refused.problem(), output);
            case Unknown<T> unknown -> unknown(unknown.reason(), output);
        };
    }

    static int tell(PayOnceException failure, Output output) {
        return switch (failure) {
            case PayOnceException.RefusedException refused -> refused(refused.problem(), output);
            case PayOnceException.UnknownException _ -> unknown(String.valueOf(failure.getMessage()), output);
        };
    }

    private static int refused(Problem problem, Output output) {
        output.remark("Refused (" + problem.code() + "): " + problem.detail());
        output.onlyJson(new Trouble("refused", problem.code(), problem.detail()));
        return REFUSED;
    }

    private static int unknown(String reason, Output output) {
        output.remark("Unknown: " + reason.replaceFirst("\\.$", "") + ". It is safe to repeat this command unchanged.");
        output.onlyJson(new Trouble("unknown", null, reason));
        return UNKNOWN;
    }

    static BigDecimal major(long minor, String currency) {
        return BigDecimal.valueOf(minor, Currency.getInstance(currency).getDefaultFractionDigits());
    }

    static String price(long minor, String currency) {
        return major(minor, currency).toPlainString() + " " + currency;
    }

    static @Nullable String time(@Nullable Instant instant) {
        return instant == null ? null : TIME.format(instant);
    }
}
