package sightline;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The layer dependencies that docs/architecture.md specifies. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("sightline");

    /** The layers from the bottom. Each may use {@code util}, {@code diagnostic} and the layers that are listed for it. */
    private static final Map<String, List<String>> ALLOWED_DEPENDENCIES = Map.ofEntries(
            Map.entry("util", List.of()),
            Map.entry("diagnostic", List.of()),
            Map.entry("storage", List.of()),
            Map.entry("table", List.of("storage")),
            Map.entry("query", List.of("storage", "model", "analysis", "table", "report")),
            Map.entry("exchange", List.of("model", "analysis", "table", "export", "report", "query")),
            Map.entry("recording", List.of("importer")),
            Map.entry("export", List.of("table")),
            Map.entry("model", List.of("storage")),
            Map.entry("importer", List.of("storage", "model")),
            Map.entry("analysis", List.of("storage", "model")),
            Map.entry("report", List.of("storage", "model", "analysis", "table")),
            Map.entry("compare", List.of("storage", "model", "analysis", "table", "report")),
            Map.entry("explain", List.of("storage", "model", "analysis", "table", "report")),
            Map.entry("timeline", List.of("storage", "model", "analysis", "table")),
            Map.entry("chart", List.of("storage", "model", "analysis", "table", "timeline")),
            Map.entry("app", List.of("model", "importer", "analysis", "table", "compare", "explain", "chart")),
            Map.entry(
                    "cli",
                    List.of(
                            "storage",
                            "model",
                            "importer",
                            "analysis",
                            "table",
                            "export",
                            "report",
                            "compare",
                            "explain",
                            "timeline",
                            "chart",
                            "query",
                            "exchange",
                            "recording",
                            "app")),
            Map.entry(
                    "ui",
                    List.of(
                            "storage",
                            "model",
                            "importer",
                            "analysis",
                            "table",
                            "export",
                            "report",
                            "compare",
                            "explain",
                            "timeline",
                            "chart",
                            "query",
                            "exchange",
                            "recording",
                            "app")));

    @Test
    void layersUseOnlyTheirAllowedDependencies() {
        assertThat(PRODUCT).isNotEmpty().allSatisfy(type -> {
            String source = getLayer(type.getPackageName());
            if (!source.isEmpty()) {
                assertThat(ALLOWED_DEPENDENCIES).containsKey(source);
                assertThat(type.getDirectDependenciesFromSelf())
                        .map(dependency -> getLayer(dependency
                                .getTargetClass()
                                .getBaseComponentType()
                                .getPackageName()))
                        .filteredOn(target -> !List.of("", "util", source).contains(target)
                                && (source.equals("util") || !target.equals("diagnostic")))
                        .as("layers that %s uses", type.getName())
                        .isSubsetOf(ALLOWED_DEPENDENCIES.get(source));
            }
        });
    }

    @Test
    void packagesHaveNoCyclesAtAnyDepth() {
        SlicesRuleDefinition.slices()
                .matching("sightline.(**)")
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
    }

    private static String getLayer(String packageName) {
        return packageName.startsWith("sightline.") ? packageName.split("\\.")[1] : "";
    }

    @Test
    void onlyImporterAndQueryDependOnSql() {
        noClasses()
                .that()
                .resideOutsideOfPackages("sightline.importer..", "sightline.query..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.sql..", "org.sqlite..", "org.duckdb..")
                .check(PRODUCT);
    }

    @Test
    void onlyUiDependsOnJavaFx() {
        noClasses()
                .that()
                .resideOutsideOfPackage("sightline.ui..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("javafx..", "atlantafx..", "org.controlsfx..")
                .check(PRODUCT);
    }

    @Test
    void noClassDependsOnNetworkApis() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.net\\.(http\\..*|.*Socket.*|.*Connection|Inet.*)|java\\.nio\\.channels\\..*Socket.*")
                .check(PRODUCT);
    }
}
