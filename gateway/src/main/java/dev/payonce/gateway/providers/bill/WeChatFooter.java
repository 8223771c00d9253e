package dev.payonce.gateway.providers.bill;

import java.util.List;

/** The two lines that end WeChat Pay's tables: the names of the totals, and their values. */
record WeChatFooter(Line names, Line values) {
    static WeChatFooter of(List<Line> footer) {
        if (footer.size() < 2) {
            throw Damage.noFooter(footer.getFirst().number(), "the line of totals");
        }
        return new WeChatFooter(footer.get(0), footer.get(1));
    }

    void checkCount(String name, long rows) {
        Damage.unlessCounted(values.number(), name, values.cell(names.required(name)), rows);
    }

    void checkSum(Column total, long fen) {
        Damage.unlessSummed(values.number(), total.name(), values.cell(total), fen);
    }
}
