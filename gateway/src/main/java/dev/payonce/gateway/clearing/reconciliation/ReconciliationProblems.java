package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.infra.value.ProblemCode;

/** Why reconciliation refuses a request. */
final class ReconciliationProblems {
    /** The day is already reconciled, by a file with other rows. */
    static final ProblemCode BILL_DIFFERS = ProblemCode.conflict("bill_differs");

    /** This file is already reconciled under another date. */
    static final ProblemCode BILL_OF_ANOTHER_DAY = ProblemCode.conflict("bill_of_another_day");

    /** The bill is of an account that is not the merchant's, or is not the one named. */
    static final ProblemCode WRONG_ACCOUNT = ProblemCode.unprocessable("wrong_account");

    /** The bill is not of that date. */
    static final ProblemCode WRONG_DATE = ProblemCode.unprocessable("wrong_date");

    /** The peer gave no statement that can be read. */
    static final ProblemCode NO_STATEMENT = ProblemCode.conflict("no_statement");

    /** The merchant has not reconciled that day of that account. */
    static final ProblemCode NO_BILL = ProblemCode.conflict("no_bill");

    /** The provider is still being asked about the discrepancy's payment or refund. */
    static final ProblemCode STILL_FOLLOWED = ProblemCode.conflict("still_followed");

    /** The discrepancy has healed, or was resolved otherwise. */
    static final ProblemCode ALREADY_RESOLVED = ProblemCode.conflict("already_resolved");

    /** A discrepancy may have 100 notes. */
    static final ProblemCode TOO_MANY_NOTES = ProblemCode.conflict("too_many_notes");

    private ReconciliationProblems() {}
}
