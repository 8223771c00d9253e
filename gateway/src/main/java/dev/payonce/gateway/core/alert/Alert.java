package dev.payonce.gateway.core.alert;

import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Instant;

/** Something that the gateway cannot put right by itself. A kind and subject have one unresolved alert at most. */
public record Alert(MerchantId merchant, Kind kind, String subject, String detail, Instant raisedAt) {
    public enum Kind {
        /** Outcomes at one provider account have been unknown for too long. They are still being asked about. */
        UNKNOWN_TOO_LONG,
        /** A channel has stopped answering, as at least one node sees it. */
        CHANNEL_UNHEALTHY,
        /** Discrepancies have been waiting too long for a person. */
        DISCREPANCY_AGEING,
        /** Events have been waiting too long for an endpoint to take them. */
        WEBHOOK_BACKLOG,
        /** A certificate that a person must renew is near its end, or past it. */
        CERTIFICATE_EXPIRING,
        /** The degradation level is above 0, so some business is being given up. */
        RETREAT,
        /** The database was put back to an earlier moment, and outgoing money is held. */
        RESTORED,
        /** A temporary change has expired, and the earlier value is being refused. */
        EXPIRY_STUCK,
        /** A node cannot commit to the database, or cannot reach one of its workers. */
        DATABASE_UNUSABLE,
        /** A disk that a node can see is nearly full. */
        DISK_FILLING,
        /** Alerts are not reaching one of their destinations. */
        DESTINATION_FAILING,
        /** The provider did not make a payout. Its money is back in the balance that it came from. */
        PAYOUT_FAILED,
        /** A provider's genuine message disagrees with our record. */
        DISCREPANCY,
        /** A bill has left discrepancies that need a person. */
        BILL_DIFFERS,
        /** A day's bill is still not there, or cannot be read. It is being asked for again. */
        BILL_MISSING,
        /** A close, a check on late money, a refund or a transfer has gone on for far too long. It is still being followed. */
        OVERDUE,
        /** A reversal was refused or went unanswered. It is being repeated. */
        REVERSAL_FAILED,
        /** A refund cannot go on until someone acts at the provider. */
        REFUND_STUCK,
        /** Money that should have gone back to a payer did not. */
        RETURN_FAILED,
        /** A payout cannot go on until someone acts at the provider, or has been open for too long. */
        PAYOUT_STUCK,
        /** A payout bounced, and its money is back in the balance that it came from. */
        PAYOUT_RETURNED,
        /** A settlement was not paid. Its net is owed to the merchant, and goes into the next one. */
        SETTLEMENT_FAILED,
        /** A payer's name may be on the sanctions list, and the payment waits for a person's decision. */
        REVIEW_WAITING,
        /** Money reached an account after it was closed. It is still its holder's. */
        MONEY_IN_CLOSED_ACCOUNT,
        /** A till took an IOU that cannot be paid. */
        IOU_REJECTED,
        /** Holders have owed for spending offline for too long. */
        OFFLINE_DEBT_AGEING,
        /** An endpoint did not take an event in three days. */
        WEBHOOK_ABANDONED
    }
}
