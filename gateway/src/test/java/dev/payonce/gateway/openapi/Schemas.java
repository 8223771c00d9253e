package dev.payonce.gateway.openapi;

import com.fasterxml.classmate.ResolvedType;
import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.CustomPropertyDefinition;
import com.github.victools.jsonschema.generator.FieldScope;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaBuilder;
import com.github.victools.jsonschema.generator.SchemaGenerationContext;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.core.provider.ProviderOrPeer;
import dev.payonce.gateway.core.webhook.Event;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.OmitIfNull;
import dev.payonce.gateway.infra.schema.ReadsText;
import dev.payonce.gateway.infra.schema.RecordField;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.schema.Values;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.ProblemCode;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Type;
import java.net.URI;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Currency;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The JSON Schemas of the requests' records, or of the answers'. In a request a nullable field is optional. In an answer
 * it is there, as null.
 */
final class Schemas {
    /** Stands for the fields of a record that is unwrapped into another, until that record's schema is known. */
    static final String UNWRAPPED = "x-unwrapped";

    private static final Map<Class<?>, String> SCALARS = Map.of(
            Instant.class, "{'type':'string','format':'date-time'}",
            LocalDate.class, "{'type':'string','format':'date'}",
            YearMonth.class, "{'type':'string','pattern':'^[0-9]{4}-(0[1-9]|1[0-2])$'}",
            Currency.class, "{'type':'string','pattern':'^[A-Z]{3}$'}",
            URI.class, "{'type':'string'}",
            MerchantId.class, "{'type':'integer'}",
            JsonNode.class, "{}",
            ObjectNode.class, "{'type':'object'}",
            ProblemCode.class, "{'$ref':'#/components/schemas/ProblemCode'}");

    private final boolean requests;
    private final Javadocs docs;
    private final SchemaBuilder builder;

    Schemas(boolean requests, Javadocs docs) {
        this.requests = requests;
        this.docs = docs;
        var config = new SchemaGeneratorConfigBuilder(SchemaVersion.DRAFT_2020_12, OptionPreset.PLAIN_JSON)
                .with(Option.DEFINITIONS_FOR_ALL_OBJECTS, Option.MAP_VALUES_AS_ADDITIONAL_PROPERTIES)
                .without(Option.FLATTENED_ENUMS, Option.ALLOF_CLEANUP_AT_THE_END);
        config.forTypesInGeneral()
                .withPropertySorter((_, _) -> 0)
                .withDefinitionNamingStrategy((key, _) -> name(key.getType()))
                .withCustomDefinitionProvider(this::special)
                .withTypeAttributeOverride(
                        (schema, scope, _) -> finish(schema, scope.getType().getErasedType()));
        config.forFields()
                .withIgnoreCheck(field -> field.isStatic()
                        || field.getAnnotation(JsonIgnore.class) != null
                        || field.getAnnotationConsideringFieldAndGetter(JsonAnyGetter.class) != null
                        || hasOnAccessor(field.getRawMember(), JsonAnyGetter.class))
                .withPropertyNameOverrideResolver(field -> RecordField.nameOf(field.getRawMember()))
                .withRequiredCheck(field -> isRequired(field.getRawMember()))
                .withCustomDefinitionProvider(this::property);
        builder = new SchemaGenerator(config.build()).buildMultipleSchemaDefinitions();
    }

    /** The node becomes the type's schema, or a reference to it, once {@link #collect} has run. */
    ObjectNode of(Type type, Type... arguments) {
        return builder.createSchemaReference(type, arguments);
    }

    ObjectNode collect() {
        return builder.collectDefinitions("components/schemas");
    }

    static ObjectNode json(String singleQuoted) {
        return (ObjectNode) Json.MAPPER.readTree(singleQuoted.replace('\'', '"'));
    }

    static String name(Class<?> type) {
        SchemaName named = type.getAnnotation(SchemaName.class);
        return named != null ? named.value() : type.getSimpleName().replaceFirst("View$", "");
    }

    private static String name(ResolvedType type) {
        Class<?> raw = type.getErasedType();
        if (raw != Page.class && raw != Event.Payload.class) {
            return name(raw);
        }
        Class<?> item = type.getTypeParameters().getFirst().getErasedType();
        SchemaName named = item.getAnnotation(SchemaName.class);
        return raw != Page.class
                ? name(item) + "Event"
                : named == null || named.page().isEmpty() ? name(item) + "Page" : named.page();
    }

    private boolean isRequired(Field field) {
        return requests ? !RecordField.isOptional(field) : !field.isAnnotationPresent(OmitIfNull.class);
    }

    private static boolean hasOnAccessor(Field field, Class<? extends Annotation> annotation) {
        return Stream.of(field.getDeclaringClass().getDeclaredMethods())
                .anyMatch(method -> method.getName().equals(field.getName()) && method.isAnnotationPresent(annotation));
    }

    /** Null for a type that the library describes well by itself. */
    private CustomDefinition special(ResolvedType resolved, SchemaGenerationContext context) {
        Class<?> type = resolved.getErasedType();
        if (SCALARS.containsKey(type)) {
            return new CustomDefinition(json(SCALARS.get(type)), true);
        }
        ObjectNode text = json("{'type':'string'}");
        if (type == ProviderOrPeer.class) {
            return new CustomDefinition(text.set("enum", Json.MAPPER.valueToTree(Provider.all())), true);
        }
        if (type == Provider.class) {
            Provider.choices().forEach(provider -> text.withArray("enum").add(provider.name()));
            return new CustomDefinition(
                    text.put("description", "Who moves the money. `wallet` is the merchant's own stored value."));
        }
        if (type.isEnum()) {
            text.set("enum", Json.MAPPER.valueToTree(type.getEnumConstants()));
            return new CustomDefinition(text, !type.isAnnotationPresent(SchemaName.class));
        }
        if (Stream.of(type.getDeclaredMethods()).anyMatch(method -> method.isAnnotationPresent(ReadsText.class))) {
            return new CustomDefinition(text, true);
        }
        return null;
    }

    private void finish(ObjectNode schema, Class<?> type) {
        boolean object = type.isRecord() && "object".equals(schema.path("type").asString(""));
        if (object || (type.isEnum() && type.isAnnotationPresent(SchemaName.class))) {
            schema.put("description", docs.of(type).text());
        }
        if (object) {
            schema.put("additionalProperties", false);
        }
        Constraints.addKeywords(schema, type);
    }

    private CustomPropertyDefinition property(FieldScope scope, SchemaGenerationContext context) {
        if (scope.isFakeContainerItemScope()) {
            return null;
        }
        Field field = scope.getRawMember();
        DescribedAs as = field.getAnnotation(DescribedAs.class);
        ResolvedType type =
                as == null ? scope.getType() : context.getTypeContext().resolve(as.value());
        Class<?> raw = type.getErasedType();
        boolean named = !field.isAnnotationPresent(Values.class) && isComponent(type, context);
        ObjectNode schema = named ? context.createDefinitionReference(type) : context.createDefinition(type);
        if (!named && !raw.isRecord()) {
            schema.remove("description");
        }
        Constraints.add(schema, field);
        if (!requests && RecordField.isNullable(field) && isRequired(field)) {
            schema = orNull(schema, named);
        }
        Constraints.addKeywords(schema, field);
        schema.put(
                "description", docs.of(field.getDeclaringClass()).parameters().getOrDefault(field.getName(), ""));
        if (field.isAnnotationPresent(JsonUnwrapped.class)) {
            schema.put(UNWRAPPED, true);
        }
        // The library copies this node. Wrapped, the reference that it fills in later is still in the copy.
        ObjectNode wrapper = Json.MAPPER.createObjectNode();
        wrapper.putArray("allOf").add(schema);
        return new CustomPropertyDefinition(wrapper, CustomDefinition.AttributeInclusion.NO);
    }

    private boolean isComponent(ResolvedType type, SchemaGenerationContext context) {
        CustomDefinition special = special(type, context);
        return special != null
                ? !special.isMeantToBeInline()
                : type.getErasedType().isRecord() && !name(type).isEmpty();
    }

    private static ObjectNode orNull(ObjectNode schema, boolean reference) {
        if (reference) {
            ObjectNode either = Json.MAPPER.createObjectNode();
            either.putArray("oneOf").add(schema).add(json("{'type':'null'}"));
            return either;
        }
        schema.optional("type")
                .ifPresent(type -> schema.putArray("type").add(type).add("null"));
        schema.optional("enum").ifPresent(_ -> schema.withArray("enum").addNull());
        return schema;
    }
}
