package dev.payonce.gateway;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String ROOT = "dev.payonce.gateway.";
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.payonce.gateway");

    private static final DescribedPredicate<JavaClass> IN_A_PROVIDERS_FOLDER = resideInAPackage(ROOT + "providers.*..")
            .and(not(resideInAPackage(ROOT + "providers.[channel|connector|bill]..")));

    /** From the bottom up. An area uses only the lines before its own. */
    private static final List<List<String>> AREAS = List.of(
            List.of("infra"),
            List.of("core"),
            List.of("providers"),
            List.of("acquiring"),
            List.of("clearing", "storedvalue"),
            List.of("operations"),
            List.of("app"));

    @Test
    void anAreaUsesOnlyThoseBelowIt() {
        List<String> all = AREAS.stream().flatMap(List::stream).toList();
        assertThat(SOURCE.getPackage("dev.payonce.gateway").getSubpackages())
                .map(JavaPackage::getRelativeName)
                .hasSameElementsAs(all);
        var rule = Architectures.layeredArchitecture().consideringOnlyDependenciesInLayers();
        for (String area : all) {
            rule = rule.layer(area).definedBy(ROOT + area + "..");
        }
        for (int line = 1; line < AREAS.size(); line++) {
            String[] below =
                    AREAS.subList(0, line).stream().flatMap(List::stream).toArray(String[]::new);
            for (String area : AREAS.get(line)) {
                rule = rule.whereLayer(area).mayOnlyAccessLayers(below);
            }
        }
        rule.whereLayer("infra").mayNotAccessAnyLayer().check(SOURCE);
    }

    @Test
    void featuresFormNoCycles() {
        slices().matching(ROOT + "(*).(*)..").should().beFreeOfCycles().check(SOURCE);
    }

    @Test
    void connectorsKnowNeitherEachOtherNorTheDatabase() {
        slices().matching(ROOT + "providers.(*)..")
                .should()
                .notDependOnEachOther()
                .ignoreDependency(alwaysTrue(), resideInAPackage(ROOT + "providers.[connector|bill].."))
                .check(SOURCE);
        noClasses()
                .that(IN_A_PROVIDERS_FOLDER.or(resideInAPackage(ROOT + "providers.[connector|bill]..")))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(ROOT + "infra.database..", "java.sql..")
                .check(SOURCE);
    }

    @Test
    void nothingOutsideAProvidersFolderDependsOnIt() {
        noClasses()
                .that(not(IN_A_PROVIDERS_FOLDER))
                .should()
                .dependOnClassesThat(IN_A_PROVIDERS_FOLDER)
                .check(SOURCE);
    }

    @Test
    void theRulesDoNoInputOrOutputAndReadNoClock() {
        var rules = noClasses()
                .that()
                .haveNameMatching(".*\\.(instruction\\.\\w*Rules|payment\\.(Payment|Admission|Consequences))");
        rules.should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        ROOT + "infra.database..", ROOT + "infra.outbound..", "java.sql..", "java.io..", "java.net..")
                .orShould()
                .callMethod(Instant.class, "now")
                .orShould()
                .dependOnClassesThat()
                .areAssignableTo(InstantSource.class)
                .check(SOURCE);
    }
}
