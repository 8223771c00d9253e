package dev.payonce.generator;

import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.TypeSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Writes the client's data types. Its arguments are the API's description, the table of types and a source folder. */
public final class Generator {
    private Generator() {}

    public static void main(String[] arguments) throws IOException {
        var description = Description.read(Path.of(arguments[0]));
        List<DataType> table = Table.read(Path.of(arguments[1]), description);
        write(new Sources(table).all(description.events()), Path.of(arguments[2]));
    }

    /** A file that is up to date is not touched, so that Maven does not compile the client and its users again. */
    private static void write(List<TypeSpec> types, Path root) throws IOException {
        Path folder = Files.createDirectories(root.resolve(Names.PACKAGE.replace('.', '/')));
        Set<Path> current = new HashSet<>();
        for (TypeSpec type : types) {
            String source = JavaFile.builder(Names.PACKAGE, type)
                    .addFileComment("Generated from openapi.json and types.txt. Do not edit.")
                    .skipJavaLangImports(true)
                    .indent("    ")
                    .build()
                    .toString();
            Path file = folder.resolve(type.name() + ".java");
            if (!Files.exists(file) || !Files.readString(file).equals(source)) {
                Files.writeString(file, source);
            }
            current.add(file);
        }
        try (Stream<Path> files = Files.list(folder)) {
            for (Path stale : files.filter(file -> !current.contains(file)).toList()) {
                Files.delete(stale);
            }
        }
    }
}
