package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.RecordReader;
import dev.payonce.gateway.infra.schema.StrictJson;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Money;
import jakarta.validation.constraints.Pattern;
import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A peer's request, as it was read. Fields that the protocol does not name are ignored, so that it can grow. */
record ReceivedMessage(Instant sentAt, Message message) {
    private static final String NUMBER_RULE = "must be 1 to 64 letters, digits, _ or -";

    private record Envelope(Message.Type type, Instant sentAt) {}

    private record TransferFields(
            @BusinessNumber String fromAccount,
            @BusinessNumber String toAccount,
            @Amount long amount,
            Currency currency,

            @TextLine(TransferTerms.MAX_REMARK_CHARS) @Nullable
            String remark,

            @Pattern(regexp = Message.NUMBER_FORM, message = NUMBER_RULE)
            String number) {}

    private record CommitFields(
            @Pattern(regexp = Message.NUMBER_FORM, message = NUMBER_RULE)
            String id) {}

    static ReceivedMessage read(byte[] bytes) {
        ObjectNode body = StrictJson.parse(bytes);
        Envelope envelope = RecordReader.of(Envelope.class).read(body);
        return new ReceivedMessage(
                envelope.sentAt(),
                envelope.type() == Message.Type.STATEMENT
                        ? RecordReader.of(Message.OfStatement.class).read(body)
                        : transfer(envelope.type(), body));
    }

    private static Message transfer(Message.Type type, ObjectNode body) {
        TransferFields fields = RecordReader.of(TransferFields.class).read(body);
        var terms = new TransferTerms(
                fields.fromAccount(),
                fields.toAccount(),
                new Money(fields.amount(), fields.currency()),
                fields.remark());
        String id = type == Message.Type.COMMIT
                ? RecordReader.of(CommitFields.class).read(body).id()
                : null;
        return new Message.OfTransfer(type, fields.number(), terms, id);
    }
}
