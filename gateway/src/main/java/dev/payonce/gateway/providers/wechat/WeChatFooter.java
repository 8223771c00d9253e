package dev.payonce.gateway.providers.wechat;

import dev.payonce.gateway.infra.file.FoldedRow;
import dev.payonce.gateway.infra.file.NamedColumn;
import dev.payonce.gateway.providers.bill.FooterChecks;
import java.util.List;

/** The two lines that end WeChat Pay's tables: the names of the totals, and their values. */
record WeChatFooter(FoldedRow names, FoldedRow values) {
    static WeChatFooter of(List<FoldedRow> footer) {
        if (footer.size() < 2) {
            throw FooterChecks.missing(footer.getFirst().number(), "the line of totals");
        }
        return new WeChatFooter(footer.get(0), footer.get(1));
    }

    void checkCount(String name, long rows) {
        FooterChecks.requireCount(values.number(), name, values.cell(names.required(name)), rows);
    }

    void checkSum(NamedColumn total, long fen) {
        FooterChecks.requireSum(values.number(), total.name(), values.cell(total), fen);
    }
}
