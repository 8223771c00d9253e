package dev.payonce.gateway.core.server;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Call;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Operation;
import dev.payonce.gateway.core.api.Upload;
import dev.payonce.gateway.core.degradation.TimeBudget;
import dev.payonce.gateway.core.merchant.Merchants;
import dev.payonce.gateway.infra.schema.MoreFields;
import dev.payonce.gateway.infra.schema.RecordReader;
import dev.payonce.gateway.infra.schema.Reflection;
import dev.payonce.gateway.infra.schema.Text;
import dev.payonce.gateway.infra.schema.ValueReader;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a request fills the parameters of one operation's methods, as {@link Http} lists them. */
final class Arguments {
    final Set<String> queryNames;
    final Set<String> bodyNames;

    private final Operation operation;
    private final Merchants merchants;

    Arguments(Operation operation, Merchants merchants) {
        this.operation = operation;
        this.merchants = merchants;
        queryNames = names(operation.queryParts());
        bodyNames = names(operation.bodyParts());
    }

    /** The method, as a function of a request. */
    Function<HttpCall, @Nullable Object> bind(Object api, Method method) {
        List<Function<HttpCall, Object>> readers =
                Stream.of(method.getParameters()).map(this::reader).toList();
        return call -> {
            var values = new Object[readers.size()];
            Arrays.setAll(values, i -> readers.get(i).apply(call));
            return Reflection.call(() -> method.invoke(api, values));
        };
    }

    /** Checks all but the file of an upload, so that a bad request is refused before the file is read, and names it. */
    String fileName(HttpCall call) {
        String name = "upload";
        for (Parameter parameter : operation.method().getParameters()) {
            if (parameter.getType() != Upload.class && reader(parameter).apply(call) instanceof Upload.Named named) {
                name = named.fileName();
            }
        }
        return name;
    }

    private Function<HttpCall, Object> reader(Parameter parameter) {
        Class<?> type = parameter.getType();
        if (operation.isInPath(parameter)) {
            return inPath(Json.nameOf(parameter.getName()), type);
        }
        if (operation.queryParts().contains(type)) {
            return call -> RecordReader.of(type).read(call.query());
        }
        if (operation.bodyParts().contains(type)) {
            return call -> RecordReader.of(type).read(call.body());
        }
        Map<Class<?>, Function<HttpCall, Object>> others = Map.of(
                Call.class,
                call -> call,
                MerchantId.class,
                HttpCall::merchant,
                Author.class,
                HttpCall::author,
                TimeBudget.class,
                HttpCall::budget,
                Upload.class,
                call -> requireNonNull(call.upload()),
                MoreFields.class,
                call -> new MoreFields(
                        call.body().objectNode().setAll(call.body()).without(bodyNames)));
        return requireNonNull(others.get(type), () -> operation.method().getName() + " cannot be given " + parameter);
    }

    private Function<HttpCall, Object> inPath(String name, Class<?> type) {
        ValueReader reader = ValueReader.of(type, "must be a whole number");
        boolean serial = type == long.class || type == MerchantId.class;
        return call -> {
            String text =
                    Text.number(name, call.request().path().pathParameters().get(name));
            if (serial && !Text.SERIAL.matcher(text).matches()) {
                throw Refusal.notFound(type == long.class ? "record with that " + name : "such merchant");
            }
            Object value = reader.read(name, ValueReader.spelled(type, text));
            return value instanceof MerchantId merchant
                    ? merchants.get(merchant).id()
                    : value;
        };
    }

    private static Set<String> names(List<Class<?>> parts) {
        return parts.stream()
                .flatMap(part -> RecordReader.of(part).names().stream())
                .collect(Collectors.toUnmodifiableSet());
    }
}
