package dev.payonce.gateway.clearing.settlement;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.SqlFile;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** The providers that have yet to account for a day, by merchant. A merchant that awaits none is left out. */
record AwaitedBills(Database database) {
    Map<MerchantId, List<Provider>> bills(Collection<MerchantId> merchants, LocalDate date) {
        return select("bill", "kind = 'trades'", merchants, date);
    }

    Map<MerchantId, List<Provider>> funds(Collection<MerchantId> merchants, LocalDate date) {
        return select("fund_credit", "true", merchants, date);
    }

    private Map<MerchantId, List<Provider>> select(
            String table, String condition, Collection<MerchantId> merchants, LocalDate date) {
        if (merchants.isEmpty()) {
            return Map.of();
        }
        return database.with(handle -> handle.createQuery(SqlFile.of(AwaitedBills.class, "awaited"))
                .define("bills", table)
                .define("of_that_kind", condition)
                .bind("merchants", MerchantId.values(merchants))
                .bind("date", date)
                .map(Row.mapper(row -> Map.entry(row.merchant(), Provider.named(row.text("provider")))))
                .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList()))));
    }
}
