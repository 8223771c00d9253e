package dev.payonce.gateway.core.instruction;

import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.value.MerchantId;
import java.util.List;

/**
 * What issues instructions and answers for their consequences, as a payment does for its attempts and refunds.
 *
 * @param <S> an immutable reading of the business record, with all of its instructions
 */
public interface InstructionOwner<S> {
    S load(MerchantId merchant, String reference);

    Dispatch dispatch(S state, InstructionNo no);

    /** All of the record's instructions, if the outcome of one can bear on another. */
    default List<Instruction> instructions(S state) {
        return List.of();
    }

    /**
     * The decision's consequences: new state, postings and events, to be stored only if {@code state} is current. An
     * instruction that was answered in house is not in {@code state} yet.
     */
    Pending<S> follow(S state, Decision decision);

    /** A change, the state that holds once it is committed, and the instructions that it gives rise to. */
    record Pending<S>(S state, Change change, List<Instruction> issued) {}
}
