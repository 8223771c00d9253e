package dev.payonce.gateway.providers.channel;

import dev.payonce.gateway.core.instruction.Evidence;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.providers.bill.BillRow;
import dev.payonce.gateway.providers.bill.BillSummary;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Currency;
import java.util.List;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;

/** A merchant's accounts at other banks, as reconciliation needs them. They have statements, but no channels. */
public interface PeerBanks {
    /** An account whose statements have been planned up to the day before {@code from}. */
    record Unplanned(MerchantId merchant, String peerNo, long id, LocalDate from) {}

    Provider provider();

    /** Refuses a peer that the merchant does not have. */
    Currency currency(MerchantId merchant, String peerNo);

    /** The accounts that are in use, and that have a day before {@code until} still to be planned. */
    List<Unplanned> unplanned(Handle handle, LocalDate until);

    /** Notes that the account's days before {@code until} are planned. */
    void planned(Change change, Unplanned account, LocalDate until);

    /** Saves a day's statement as the peer signed it. */
    void fetchStatement(MerchantId merchant, String peerNo, LocalDate date, Path into) throws IOException;

    /** Reads a saved statement as a bill. */
    BillSummary readStatement(String peerNo, LocalDate date, Path saved, Consumer<BillRow> rows) throws IOException;

    /** Takes a statement's row about one of our transfers as evidence. */
    void receive(String reference, InstructionNo no, Evidence row);
}
