package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.infra.schema.TextLine;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What one bank says to another. Each is safe to lose, to repeat and to deliver late. */
public sealed interface Message {
    /** A transfer's number or id, whichever bank chose it. */
    String NUMBER_FORM = "[A-Za-z0-9_-]{1,64}";

    Pattern NUMBER = Pattern.compile(NUMBER_FORM);

    enum Type {
        PREPARE,
        COMMIT,
        QUERY,
        CANCEL,
        STATEMENT
    }

    Type type();

    /** The fields on the wire, other than those that every request has. */
    Map<String, Object> fields();

    /**
     * It carries the whole terms whatever its type, since any may be the first that the receiver hears.
     *
     * @param number the sender's
     * @param id the receiver's; a commit must have it
     */
    record OfTransfer(
            Type type,
            String number,
            TransferTerms terms,
            @Nullable String id) implements Message {
        @Override
        public Map<String, Object> fields() {
            var fields = new LinkedHashMap<String, Object>();
            fields.put("number", number);
            fields.put("from_account", terms.fromAccount());
            fields.put("to_account", terms.toAccount());
            fields.put("amount", terms.amount().minor());
            fields.put("currency", terms.amount().currency().getCurrencyCode());
            Optional.ofNullable(terms.remark()).ifPresent(remark -> fields.put("remark", remark));
            Optional.ofNullable(id).ifPresent(known -> fields.put("id", known));
            return fields;
        }
    }

    /** Asks for one page of a day's statement. */
    record OfStatement(
            LocalDate date, @TextLine(128) @Nullable String cursor) implements Message {
        @Override
        public Type type() {
            return Type.STATEMENT;
        }

        @Override
        public Map<String, Object> fields() {
            return cursor == null ? Map.of("date", date) : Map.of("date", date, "cursor", cursor);
        }
    }
}
