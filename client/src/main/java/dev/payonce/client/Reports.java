package dev.payonce.client;

import java.time.Instant;
import java.time.LocalDate;
import java.util.List;

/** Revenue, the ledger, and how the service is doing. Nothing here changes anything. */
public final class Reports {
    private final Api api;

    Reports(Api api) {
        this.api = api;
    }

    /** A day's totals. */
    public DailyReport daily(LocalDate date) {
        return api.read(day(date), DailyReport.class);
    }

    /** A day's revenue by store and provider. */
    public Listing<DailyReport.Row> dailyRows(LocalDate date) {
        return api.list(day(date), DailyReport.Row.class);
    }

    public void saveDaily(LocalDate date, Spreadsheet sheet) {
        api.save(day(date), sheet);
    }

    /** Every ledger account, as it stood at that time. */
    public List<LedgerBalance> trialBalance(Instant to) {
        return api.page(balances(to), LedgerBalance.class).data();
    }

    public void saveTrialBalance(Instant to, Spreadsheet sheet) {
        api.save(balances(to), sheet);
    }

    /** A ledger account's statement, oldest first. */
    public Listing<Posting> postings(Posting.Filter filter) {
        return api.list(entries(filter), Posting.class);
    }

    public void savePostings(Posting.Filter filter, Spreadsheet sheet) {
        api.save(entries(filter), sheet);
    }

    /** Running totals by hour and by day. */
    public Totals totals() {
        return api.read(Call.get("totals"), Totals.class);
    }

    /** Traffic and its times, over the last minutes. */
    public Overview overview(int minutes) {
        return api.read(Call.get("overview").query("minutes", minutes), Overview.class);
    }

    /** What the gateway turns away at present, if it is overloaded. */
    public ServiceLevel serviceLevel() {
        return api.read(Call.get("service-level"), ServiceLevel.class);
    }

    /** Whatever has this number. */
    public List<SearchHit> search(String number) {
        return api.page(Call.get("search").query("number", number), SearchHit.class)
                .data();
    }

    public Approval approval(String id) {
        return api.read(Call.get("approvals", id), Approval.class);
    }

    /** The movements of money that the console's users asked for, newest first. */
    public Listing<Approval> approvals(Approval.Show show) {
        return api.list(Call.get("approvals").query("show", show), Approval.class);
    }

    /** Those about one record, such as {@code payments/A-1}. */
    public Listing<Approval> approvals(Approval.Show show, String subject) {
        return api.list(Call.get("approvals").query("show", show).query("subject", subject), Approval.class);
    }

    private static Call day(LocalDate date) {
        return Call.get("reports", "daily").query("date", date);
    }

    private static Call balances(Instant to) {
        return Call.get("ledger", "trial-balance").query("to", to);
    }

    private static Call entries(Posting.Filter filter) {
        return Call.get("ledger", "entries").query(filter);
    }
}
