package dev.payonce.gateway.merchant;

import dev.payonce.gateway.database.Database;
import dev.payonce.gateway.database.Row;
import dev.payonce.gateway.value.MerchantId;
import dev.payonce.gateway.value.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The installation's merchants. */
public final class Merchants {
    private static final Pattern NAME = Pattern.compile("[^\\p{C}]{1,64}");

    public record Merchant(MerchantId id, String name) {}

    private final Database database;

    public Merchants(Database database) {
        this.database = database;
    }

    public Merchant create(String name) {
        if (!NAME.matcher(name).matches() || name.isBlank()) {
            throw Refusal.invalid("name", "must be 1 to 64 printable characters");
        }
        return select("INSERT INTO merchant (name) VALUES (?) ON CONFLICT DO NOTHING RETURNING *", name).stream()
                .findFirst()
                .orElseThrow(() -> Refusal.conflict("name_taken", "There is already a merchant called " + name + "."));
    }

    public Optional<Merchant> named(String name) {
        return select("SELECT * FROM merchant WHERE name = ?", name).stream().findFirst();
    }

    public Merchant get(MerchantId id) {
        return select("SELECT * FROM merchant WHERE id = ?", id.value()).stream()
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("such merchant"));
    }

    public List<Merchant> list() {
        return select("SELECT * FROM merchant ORDER BY id");
    }

    private List<Merchant> select(String sql, Object... arguments) {
        return database.with(handle -> handle.select(sql, arguments)
                .map(Row.mapper(row -> new Merchant(new MerchantId(row.number("id")), row.text("name"))))
                .list());
    }
}
