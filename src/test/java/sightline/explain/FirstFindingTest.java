package sightline.explain;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sightline.explain.rules.Finding;
import sightline.model.Run;
import sightline.testing.Cases;
import sightline.testing.CliRun;
import sightline.testing.SharedTraces;
import sightline.testing.Traces;

/** Checks the first finding of every real trace and case against the model-labelled table {@code first-findings.csv}. */
class FirstFindingTest {
    private static final Path LABELS = Path.of("src/test/resources/first-findings.csv");
    private static final int MAX_FINDING_COUNT = 5;

    static Stream<Map<String, String>> listLabels() throws IOException {
        return CliRun.parseCsv(Files.readString(LABELS)).stream();
    }

    @Tag("shared")
    @ParameterizedTest
    @MethodSource("listLabels")
    void firstFindingHasItsLabel(Map<String, String> label, @TempDir Path directory) {
        String name = label.get("Input");
        Run run = switch (label.get("Source")) {
            case "case" -> Traces.openRun(Cases.buildCase(name, directory));
            case "recording" -> Cases.openRecording(name);
            default -> SharedTraces.openRun(name);
        };
        List<Finding> findings = Findings.explainRun(run).findings();

        assertThat(findings).hasSizeLessThanOrEqualTo(MAX_FINDING_COUNT);
        assertThat(findings.stream().findFirst().map(Finding::ruleId).orElse(""))
                .as(label.get("Evidence"))
                .isEqualTo(label.get("Rule"));
        findings.stream()
                .findFirst()
                .ifPresent(first -> assertThat(first.title() + first.evidence() + first.advice())
                        .contains(label.get("Text")));
    }

    @Tag("shared")
    @Test
    void everySharedTraceHasLabel() throws IOException {
        assertThat(listLabels().map(label -> label.get("Input")))
                .containsAll(SharedTraces.listAll().stream()
                        .map(file -> SharedTraces.getName(file).replaceFirst("-rank\\d+$", ""))
                        .toList());
    }
}
