package dev.payonce.gateway.app.cli;

import dev.payonce.gateway.core.merchant.Merchants.Merchant;
import dev.payonce.gateway.infra.schema.Text;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "merchant", description = "Creates, changes and lists merchants.")
final class MerchantCommands {
    /** How every option that names a merchant ends its description. */
    static final String WHICH = " Its name, its number, or id=ID.";

    private record Listed(long id, @Nullable String merchantNo, String name) {
        static Listed of(Merchant merchant) {
            return new Listed(merchant.id().value(), merchant.merchantNo(), merchant.name());
        }
    }

    @Command(name = "create", description = "Creates a merchant, and the installation if there is none yet.")
    void create(
            @Parameters(paramLabel = "NAME", description = "Up to 64 characters.") String name,
            @Option(
                            names = "--number",
                            paramLabel = "NO",
                            description = "Your own number for it. The name may then be another's too.")
                    @Nullable
                    String number,
            @Mixin Why why,
            @Mixin Location location,
            @Mixin Output output)
            throws IOException {
        String merchantNo = checked(number);
        Created<Merchant> added =
                location.openOrCreate(areas -> areas.core.merchants.add(why.author(), merchantNo, name));
        if (added.replayed()) {
            output.remark("This number was already in use. Nothing was created.");
        }
        output.one(Listed.of(added.resource()));
    }

    @Command(name = "change", description = "Renames a merchant, or gives a number to one that has none.")
    void change(
            @Parameters(paramLabel = "MERCHANT", description = "Which merchant." + WHICH) String merchant,
            @Option(names = "--name", paramLabel = "NAME", description = "Its new name.") @Nullable String name,
            @Option(names = "--number", paramLabel = "NO", description = "Its number, for good.") @Nullable
                    String number,
            @Mixin Why why,
            @Mixin Location location,
            @Mixin Output output)
            throws IOException {
        if (name == null && number == null) {
            throw Refusal.invalid("--name", "or --number is needed");
        }
        String merchantNo = checked(number);
        output.one(Listed.of(location.open(areas -> {
            MerchantId id = Installation.merchant(areas, merchant).id();
            return areas.acquiring.stores.updateMerchant(
                    id, handle -> areas.core.merchants.change(handle, why.author(), id, merchantNo, name));
        })));
    }

    private static @Nullable String checked(@Nullable String number) {
        return number == null ? null : Text.number("--number", number);
    }

    @Command(name = "list", description = "Lists the merchants.")
    void list(@Mixin Location location, @Mixin Output output) throws IOException {
        List<Merchant> merchants = location.orDemo().open(areas -> areas.core.merchants.list());
        output.many(merchants.stream().map(Listed::of).toList());
    }
}
