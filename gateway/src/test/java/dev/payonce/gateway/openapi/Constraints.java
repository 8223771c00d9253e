package dev.payonce.gateway.openapi;

import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.Decimal;
import dev.payonce.gateway.infra.schema.Default;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.Keywords;
import dev.payonce.gateway.infra.schema.Secret;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.schema.ValueReader;
import dev.payonce.gateway.infra.schema.Values;
import dev.payonce.gateway.infra.value.Json;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Size;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.util.stream.Stream;
import org.hibernate.validator.constraints.Range;
import tools.jackson.databind.node.ObjectNode;

/** What a field's annotations say, as JSON Schema keywords. */
final class Constraints {
    private Constraints() {}

    static void add(ObjectNode schema, Field field) {
        for (Annotation annotation : field.getAnnotations()) {
            switch (annotation) {
                case Default given -> schema.set("default", ValueReader.spelled(field.getType(), given.value()));
                case Secret _ -> schema.put("x-secret", true);
                case Decimal _ -> schema.put("type", "string").put("x-decimal", true);
                case Values only -> schema.set("enum", Json.MAPPER.valueToTree(only.value()));
                default -> {
                    if (!field.isAnnotationPresent(DescribedAs.class)) {
                        addBounds(schema, annotation);
                    }
                }
            }
        }
    }

    static void addKeywords(ObjectNode schema, AnnotatedElement annotated) {
        Keywords keywords = annotated.getAnnotation(Keywords.class);
        if (keywords != null) {
            Schemas.json(keywords.value()).forEachEntry(schema::set);
            schema.removeNulls();
        }
    }

    private static void addBounds(ObjectNode schema, Annotation annotation) {
        switch (annotation) {
            case TextLine line -> schema.put("maxLength", line.value());
            case Pattern pattern -> schema.put("pattern", pattern.regexp());
            case Min min -> schema.put("minimum", min.value());
            case Range range -> schema.put("minimum", range.min()).put("maximum", range.max());
            case Size size -> schema.put("minItems", size.min()).put("maxItems", size.max());
            case Amount _, BusinessNumber _ ->
                Stream.of(annotation.annotationType().getAnnotations()).forEach(part -> addBounds(schema, part));
            default -> {}
        }
    }
}
