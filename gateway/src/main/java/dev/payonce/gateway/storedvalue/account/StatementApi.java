package dev.payonce.gateway.storedvalue.account;

import static dev.payonce.gateway.core.api.Scope.READ;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import java.time.YearMonth;

/** What has moved in an account, and what it owes for each month. */
@Tag("Account statements")
public record StatementApi(StatementLines lines, CreditStatements creditStatements, AccountTable accounts) {
    /**
     * List an account's movements with its running balance, newest first.
     *
     * @param accountNo Your own number for the account.
     */
    @Http("GET /v1/accounts/{account_no}/statement")
    @Allow(READ)
    Page<StatementLines.Line> listAccountLines(MerchantId merchant, String accountNo, Paging paging) {
        Account account = accounts.get(new AccountId(merchant, accountNo));
        return lines.list(account.id(), paging.serialCursor(Long.MAX_VALUE), paging.limit());
    }

    /** List an account's monthly credit statements, newest first. */
    @Http("GET /v1/accounts/{account_no}/credit-statements")
    @Allow(READ)
    Page<CreditStatement.View> listCreditStatements(MerchantId merchant, String accountNo, Paging paging) {
        Account account = accounts.get(new AccountId(merchant, accountNo));
        return creditStatements
                .list(account.id(), paging.cursorLike("[0-9]{4}-(0[1-9]|1[0-2])"), paging.limit())
                .map(CreditStatement::view);
    }

    /** Read a credit statement. */
    @Http("GET /v1/accounts/{account_no}/credit-statements/{month}")
    @Allow(READ)
    CreditStatement.View getCreditStatement(MerchantId merchant, String accountNo, YearMonth month) {
        return creditStatements.get(new AccountId(merchant, accountNo), month).view();
    }
}
