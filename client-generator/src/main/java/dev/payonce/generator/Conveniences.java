package dev.payonce.generator;

import static javax.lang.model.element.Modifier.PUBLIC;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import java.util.Optional;

/** Joins generated types to the client's hand-written methods, which no description could give. */
final class Conveniences {
    private Conveniences() {}

    static Optional<TypeName> superclassOf(ClassName builder) {
        return builder.equals(Names.client("Payment.Request"))
                ? Optional.of(Names.client("PaymentOptions"))
                : Optional.empty();
    }

    static void addTo(TypeSpec.Builder source, ClassName type) {
        switch (String.join(".", type.simpleNames())) {
            case "Payment", "Refund", "Payout", "Transfer" ->
                source.addMethod(method("outcome", "What the status proves.")
                        .returns(ParameterizedTypeName.get(Names.client("Outcome"), type))
                        .addStatement("return Outcomes.of(this)")
                        .build());
            case "SentEvent" ->
                source.addMethod(method(
                                "event", "The payload, typed. It is empty once the gateway has pruned the data.")
                        .returns(ParameterizedTypeName.get(ClassName.get(Optional.class), Names.client("Event")))
                        .addStatement("return Events.of(this)")
                        .build());
            case "Iou.Batch" ->
                source.addMethod(method("add", "Adds an IOU to the upload.")
                        .returns(type)
                        .addParameter(Names.client("Iou.Request"), "iou")
                        .addStatement("return append($S, iou)", "ious")
                        .build());
            default -> {}
        }
    }

    private static MethodSpec.Builder method(String name, String javadoc) {
        return MethodSpec.methodBuilder(name).addJavadoc("$L\n", javadoc).addModifiers(PUBLIC);
    }
}
