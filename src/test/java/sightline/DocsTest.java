package sightline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sightline.model.Run;
import sightline.report.Report;
import sightline.report.registry.ReportRegistry;
import sightline.testing.CliRun;
import sightline.testing.Traces;

/** Verifies that documented commands succeed, links resolve, and every report is documented. */
class DocsTest {
    private static final Pattern SHELL_BLOCK = Pattern.compile("```sh\\n(.*?)```", Pattern.DOTALL);
    private static final Pattern LINK = Pattern.compile("]\\(([^)#]+)(#[^)]*)?\\)");
    private static final Pattern WORD = Pattern.compile("'([^']*)'|\"([^\"]*)\"|(\\S+)");

    private static List<Path> listPages() throws IOException {
        try (Stream<Path> docs = Files.list(Path.of("docs"))) {
            return Stream.concat(
                            Stream.of(Path.of("README.md")),
                            docs.filter(file -> file.toString().endsWith(".md")).sorted())
                    .toList();
        }
    }

    private static String readPage(Path page) {
        try {
            return Files.readString(page);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static Stream<String> listCommands() throws IOException {
        return listPages().stream()
                .flatMap(page -> SHELL_BLOCK.matcher(readPage(page)).results())
                .flatMap(block -> block.group(1).lines())
                .filter(line -> line.startsWith("sightline "))
                .map(line -> line.replaceFirst("\\s+[#>|].*", ""))
                .distinct();
    }

    @ParameterizedTest
    @MethodSource("listCommands")
    void documentedCommandSucceeds(String command, @TempDir Path scratch) {
        List<String> text = new ArrayList<>(splitArguments(command).stream()
                .flatMap(DocsTest::expandBrackets)
                .toList());
        int output = text.indexOf("-o") + 1;
        if (output > 0) {
            text.set(
                    output,
                    scratch.resolve(Path.of(text.get(output)).getFileName()).toString());
        }
        CliRun run = CliRun.execute(text.toArray());
        if (text.getFirst().equals("compare")) {
            assertThat(run.err()).contains("no display");
        } else {
            assertThat(run.status()).as(run.err()).isZero();
            assertThat(
                            output > 0
                                    ? Files.exists(Path.of(text.get(output)))
                                    : !run.out().isEmpty())
                    .isTrue();
        }
    }

    /** The job's recordings are the ported storm runs for the baseline, and the slower host runs for the check. */
    @Test
    void ciRecipeEndsInAFailedCheck(@TempDir Path scratch) throws IOException {
        for (int index = 0; index < 3; index++) {
            Files.copy(
                    Traces.listStormRepeats("ported").get(index), scratch.resolve("main-" + (index + 1) + ".sqlite"));
            Files.copy(
                    Traces.listStormRepeats("host").get(index), scratch.resolve("branch-" + (index + 1) + ".sqlite"));
        }
        List<CliRun> runs = Pattern.compile("```bash\\n(.*?)```", Pattern.DOTALL)
                .matcher(readPage(Path.of("docs/regression-checks.md")).replace("\\\n", ""))
                .results()
                .flatMap(block -> block.group(1).lines())
                .filter(line -> line.startsWith("sightline "))
                .map(line -> CliRun.execute(splitArguments(line).stream()
                        .map(word -> word.matches(".*\\.(sqlite|json|html)") ? scratch.resolve(word) : word)
                        .toArray()))
                .toList();

        assertThat(runs).extracting(CliRun::status).containsExactly(0, 1);
        assertThat(scratch.resolve("diff.html")).content().contains("The check failed");
        assertThat(readPage(Path.of("docs/regression-checks.md")))
                .contains(runs.getLast()
                        .err()
                        .lines()
                        .filter(line -> line.contains("check failed"))
                        .toList());
    }

    /** Expands {@code storm-[abc].sqlite}, as a shell does. */
    private static Stream<String> expandBrackets(String word) {
        Matcher match = Pattern.compile("(.*)\\[(\\w+)](\\.sqlite)").matcher(word);
        return match.matches()
                ? match.group(2).chars().mapToObj(letter -> match.group(1) + (char) letter + match.group(3))
                : Stream.of(word);
    }

    private static List<String> splitArguments(String command) {
        return WORD.matcher(command)
                .results()
                .skip(1)
                .map(word -> Stream.of(word.group(1), word.group(2), word.group(3))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseThrow())
                .toList();
    }

    @Test
    void readmeOutputEqualsProgramOutput() {
        assertThat(readPage(Path.of("README.md")))
                .contains(CliRun.executeInTerminal(
                                110, "stats", Traces.HEAT_NAIVE, "-r", "openacc_excl_sum", "--top", "4")
                        .out());
    }

    @Test
    void linkTargetsExist() throws IOException {
        assertThat(listPages().stream()
                        .flatMap(page ->
                                LINK.matcher(readPage(page)).results().map(link -> page.resolveSibling(link.group(1)))))
                .isNotEmpty()
                .allMatch(Files::exists);
    }

    @Test
    void everyReportAndCustomColumnIsDocumented() throws IOException {
        String reports = readPage(Path.of("docs/reports.md"));
        String asInNsys =
                reports.substring(reports.indexOf("These have nsys's names"), reports.indexOf("## openacc_excl_sum"));
        String manual = listPages().stream().map(DocsTest::readPage).collect(Collectors.joining());
        Run run = Traces.openRun(Traces.HEAT_NAIVE);
        for (Report report : ReportRegistry.getAllReports()) {
            assertThat(reports).contains("`" + report.name() + "`");
            if (!asInNsys.contains("`" + report.name() + "`")) {
                assertThat(manual)
                        .as(report.name())
                        .contains(Traces.buildTable(run, report.name()).columns().stream()
                                .map(column -> "`" + column.name() + "`")
                                .toList());
            }
        }
    }
}
