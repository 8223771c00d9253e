package dev.payonce.gateway.ledger;

import dev.payonce.gateway.database.Bulk;
import dev.payonce.gateway.database.Change;
import dev.payonce.gateway.instruction.Instruction;
import dev.payonce.gateway.instruction.InstructionNo;
import dev.payonce.gateway.instruction.Route;
import dev.payonce.gateway.value.Money;
import dev.payonce.gateway.value.Names;
import java.time.Instant;

/** One debit and its equal credit, caused by an instruction. An instruction can cause each kind once. */
public record Entry(InstructionNo instruction, Kind kind, Route route, Money amount, Instant postedAt) {
    /** Every way that money moves between accounts. */
    public enum Kind {
        PAYMENT(Account.PROVIDER, Account.MERCHANT),
        REFUND_RESERVED(Account.MERCHANT, Account.REFUNDS_RESERVED),
        REFUND(Account.REFUNDS_RESERVED, Account.PROVIDER),
        REFUND_RELEASED(Account.REFUNDS_RESERVED, Account.MERCHANT),
        STRAY(Account.PROVIDER, Account.OWED_TO_PAYERS),
        STRAY_RETURNED(Account.OWED_TO_PAYERS, Account.PROVIDER);

        private final Account debit;
        private final Account credit;

        Kind(Account debit, Account credit) {
            this.debit = debit;
            this.credit = credit;
        }
    }

    private enum Account {
        /** What a provider holds for us. There is one for each provider account. */
        PROVIDER,
        /** What the merchant has earned and has not yet been settled. */
        MERCHANT,
        REFUNDS_RESERVED,
        /** Money that arrived when nobody wanted it. */
        OWED_TO_PAYERS
    }

    private static final Bulk<Entry> INSERT = Bulk.of(Entry.class)
            .bigint("merchant_id", entry -> entry.instruction().merchant())
            .text("instruction_no", Entry::instruction)
            .text("kind", Entry::kind)
            .text("debit", entry -> entry.name(entry.kind().debit))
            .text("credit", entry -> entry.name(entry.kind().credit))
            .bigint("amount", entry -> entry.amount().minor())
            .text("currency", entry -> entry.amount().currency())
            .time("posted_at", Entry::postedAt)
            .insertInto("ledger_entry");

    public static Entry of(Kind kind, Instruction instruction, Instant now) {
        return new Entry(instruction.no(), kind, instruction.route(), instruction.amount(), now);
    }

    /** Balances are sums over entries. No row holds one, so payments never queue for it. */
    public void post(Change change) {
        change.add(INSERT, this);
    }

    private String name(Account account) {
        return account == Account.PROVIDER
                ? "provider:" + Names.of(route.provider()) + ":" + route.payee()
                : Names.of(account);
    }
}
