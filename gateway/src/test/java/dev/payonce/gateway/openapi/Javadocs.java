package dev.payonce.gateway.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Member;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Reads the API's texts from the Javadoc of the source that declares it. */
final class Javadocs {
    /** A comment as Markdown, and its {@code @param}s by name. */
    record Doc(String text, Map<String, String> parameters) {
        private static final Doc NONE = new Doc("", Map.of());

        private static Doc parse(String comment) {
            String[] blocks = comment.replaceAll("\\{@(?:code|link) #?([^}]*)}", "`$1`")
                    .replaceAll("\\s+", " ")
                    .replace(" <p>", "\n\n")
                    .split(" @(?=param|throws)", -1);
            var parameters = new HashMap<String, String>();
            Stream.of(blocks)
                    .skip(1)
                    .map(block -> block.strip().split(" ", 3))
                    .filter(words -> words[0].equals("param"))
                    .forEach(words -> parameters.put(words[1], words[2]));
            return new Doc(blocks[0].strip(), parameters);
        }
    }

    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8);
    private final Map<Class<?>, Map<String, Doc>> byFile = new HashMap<>();

    Doc of(Class<?> type) {
        return find(type, "");
    }

    Doc of(Member member) {
        return find(member.getDeclaringClass(), "#" + member.getName());
    }

    private Doc find(Class<?> type, String member) {
        String name = type.getName().substring(type.getPackageName().length() + 1);
        return byFile.computeIfAbsent(type.getNestHost(), this::parse).getOrDefault("$" + name + member, Doc.NONE);
    }

    private Map<String, Doc> parse(Class<?> outermost) {
        Path source = Path.of("src/main/java", outermost.getName().replace('.', '/') + ".java");
        var task = (JavacTask)
                compiler.getTask(null, files, null, List.of("-proc:none"), null, files.getJavaFileObjects(source));
        var docs = new HashMap<String, Doc>();
        var scanner = new TreePathScanner<Void, String>() {
            @Override
            public Void visitClass(ClassTree type, String outer) {
                return super.visitClass(type, keep(outer + "$" + type.getSimpleName()));
            }

            @Override
            public Void visitMethod(MethodTree method, String type) {
                keep(type + "#" + method.getName());
                return null;
            }

            @Override
            public Void visitVariable(VariableTree field, String type) {
                keep(type + "#" + field.getName());
                return null;
            }

            private String keep(String name) {
                Optional.ofNullable(Trees.instance(task).getDocComment(getCurrentPath()))
                        .ifPresent(comment -> docs.putIfAbsent(name, Doc.parse(comment)));
                return name;
            }
        };
        try {
            for (CompilationUnitTree unit : task.parse()) {
                scanner.scan(unit, "");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return docs;
    }
}
