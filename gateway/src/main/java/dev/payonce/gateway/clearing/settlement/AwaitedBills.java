package dev.payonce.gateway.clearing.settlement;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** The providers that have yet to account for a day, by merchant. A merchant that awaits none is left out. */
record AwaitedBills(Database database) {
    // An account that has never had a bill is awaited from the merchant's first day. NOT EXISTS would become a join,
    // and sum every merchant's fund statements first.
    private static final String SELECT = """
            SELECT DISTINCT h.merchant_id, provider FROM home h JOIN (
                SELECT merchant_id, provider, payee, created_at FROM channel JOIN merchant ON merchant.id = merchant_id
                WHERE merchant_id = ANY (:merchants) AND enabled) c ON c.merchant_id = h.merchant_id
            WHERE h.merchant_id = ANY (:merchants)
              AND :date >= coalesce(
                (SELECT min(date) FROM bill WHERE (merchant_id, provider, payee, kind) = (h.merchant_id, c.provider, c.payee, 'trades')),
                CAST(c.created_at AT TIME ZONE 'Asia/Shanghai' AS date))
              AND (SELECT count(*) FROM %s WHERE (merchant_id, provider, payee, date) = (h.merchant_id, c.provider, c.payee, :date) %s) = 0
            ORDER BY provider""";

    Map<MerchantId, List<Provider>> bills(Collection<MerchantId> merchants, LocalDate date) {
        return select(SELECT.formatted("bill", "AND kind = 'trades'"), merchants, date);
    }

    Map<MerchantId, List<Provider>> funds(Collection<MerchantId> merchants, LocalDate date) {
        return select(SELECT.formatted("fund_credit", ""), merchants, date);
    }

    private Map<MerchantId, List<Provider>> select(String sql, Collection<MerchantId> merchants, LocalDate date) {
        if (merchants.isEmpty()) {
            return Map.of();
        }
        return database.with(handle -> handle.createQuery(sql)
                .bind("merchants", MerchantId.values(merchants))
                .bind("date", date)
                .map(Row.mapper(row -> Map.entry(row.merchant(), Provider.named(row.text("provider")))))
                .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList()))));
    }
}
