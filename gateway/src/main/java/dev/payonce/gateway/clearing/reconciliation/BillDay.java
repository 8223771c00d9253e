package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.providers.bill.BillKind;
import java.time.LocalDate;
import org.jdbi.v3.core.statement.SqlStatement;

/** A merchant's bill, and which of the provider's files it was read from. */
record BillDay(long id, BillKind kind, LocalDate date) {
    /** Binds {@code :bill}, {@code :billKind} and {@code :date}. */
    <S extends SqlStatement<S>> S bind(S statement) {
        return statement.bind("bill", id).bind("billKind", Names.of(kind)).bind("date", date);
    }
}
