package sightline.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.export.AtomicFileWriter;
import sightline.report.Report;
import sightline.report.registry.ReportRegistry;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

class StatsCommandTest {
    private static final String SPECIAL_NAME = "=SUM(1,2) \"a\"|<b>\u001b[2J\n行列";

    @TempDir
    Path directory;

    private Path writeTraceWithSpecialNames() {
        return new TraceBuilder().addCall(SPECIAL_NAME, 10, 30).writeTo(directory.resolve("cuda_api_sum.csv"));
    }

    private static List<String> getReportNames(CliRun run) {
        return run.out()
                .lines()
                .filter(line -> line.startsWith("# "))
                .map(line -> line.substring(2))
                .toList();
    }

    @Test
    void defaultReportsMatchRecordedApis() {
        assertThat(getReportNames(CliRun.execute("stats", Traces.HEAT_NAIVE, "-f", "csv")))
                .startsWith("openacc_excl_sum", "openacc_line_sum")
                .contains("cuda_api_sum", "mpi_event_sum", "nvtx_sum")
                .doesNotContain("osrt_sum");
        assertThat(getReportNames(CliRun.execute("stats", Traces.CUDA_MIX, "-f", "csv")))
                .contains("osrt_sum")
                .noneMatch(name -> name.matches("(openacc|mpi).*"));
    }

    @ParameterizedTest
    @ValueSource(ints = {80, 100, 160})
    void tablesFitTerminalWidth(int width) {
        CliRun run = CliRun.executeInTerminal(width, "stats", Traces.CUDA_MIX, "-r", "all", "--top", "2");
        assertThat(run.out().lines()).isNotEmpty().allMatch(line -> line.length() <= width);
        assertThat(run.out()).contains("150.87 ms", "16.8 MB", "more rows");
    }

    @Test
    void specialCharactersInNamesAreEscaped() throws IOException {
        Path trace = writeTraceWithSpecialNames();
        assertThat(CliRun.execute("stats", trace, "-f", "csv").getCsvRows().getFirst())
                .containsEntry("Name", "'" + SPECIAL_NAME);
        assertThat(CliRun.execute("stats", trace).out()).contains("<b>\\x1b[2J\\n行列");
        assertThat(CliRun.execute("stats", trace, "-f", "md").out()).contains("\\|\\<b\\>");
        List<String> texts = new ArrayList<>();
        try (JsonParser json = new JsonFactory()
                .createParser(
                        ObjectReadContext.empty(),
                        CliRun.execute("stats", trace, "-f", "json").out())) {
            while (json.nextToken() != null) {
                texts.add(json.getString());
            }
        }
        assertThat(texts)
                .startsWith("{", "cuda_api_sum", "[", "{", "Time (%)", "100.0", "Total Time (ns)", "20")
                .endsWith("Name", SPECIAL_NAME, "}", "]", "}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"fr-FR", "de-DE", "tr-TR", "ar-EG"})
    void outputIsLocaleIndependent(String language) {
        Supplier<List<String>> outputs = () -> Stream.of("csv", "json", "table")
                .map(format -> CliRun.execute("stats", Traces.NAIVE_RANK_0, "-r", "all", "-f", format)
                        .out())
                .toList();
        List<String> expected = outputs.get();
        Locale before = Locale.getDefault();
        Locale.setDefault(Locale.forLanguageTag(language));
        try {
            assertThat(outputs.get()).isEqualTo(expected);
        } finally {
            Locale.setDefault(before);
        }
    }

    @Test
    void eachReportIsExportedToItsOwnFile() {
        Path out = directory.resolve("new/tables");
        assertThat(CliRun.execute("stats", Traces.HEAT_NAIVE, "-r", "nvtx_sum,cuda_api_sum", "-o", out)
                        .out())
                .isEmpty();
        assertThat(out.toFile().list()).containsExactlyInAnyOrder("nvtx_sum.csv", "cuda_api_sum.csv");
        assertThat(out.resolve("nvtx_sum.csv"))
                .hasContent(CliRun.execute("stats", Traces.HEAT_NAIVE, "-r", "nvtx_sum", "-f", "csv")
                        .out());
    }

    @Test
    void exportNeverOverwritesInput() throws IOException {
        Path trace = writeTraceWithSpecialNames();
        byte[] before = Files.readAllBytes(trace);
        CliRun run = CliRun.execute("stats", trace, "-o", directory);
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("traces are never changed");
        assertThat(trace).hasBinaryContent(before);
    }

    @Test
    void failedExportPreservesExistingFile() throws IOException {
        Path file = Files.writeString(directory.resolve("table.csv"), "earlier");
        assertThatThrownBy(() -> AtomicFileWriter.writeText(file, List.of(), out -> {
                    out.write("x".repeat(100_000));
                    throw new IOException("No space left on device");
                }))
                .hasMessageContaining("No space");
        assertThat(file).hasContent("earlier");
        assertThat(directory.toFile().list()).containsExactly("table.csv");
    }

    @Test
    void summariesArePrintedWhenNoDisplayIsAvailable() {
        CliRun run = CliRun.execute(Traces.HEAT_NAIVE);
        assertThat(run.status()).isZero();
        assertThat(run.out())
                .isEqualTo(CliRun.execute("stats", Traces.HEAT_NAIVE).out());
        assertThat(run.err()).contains("no display");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "stats",
                "stats x -r nothing",
                "stats x -f xml",
                "stats x --nope",
                "info",
                "compare a",
                "stats x --from 2s --to 1s"
            })
    void usageErrorIsOneLine(String arguments) {
        CliRun run = CliRun.execute((Object[]) arguments.split(" "));
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).hasLineCount(1);
    }

    @Test
    void stackTraceIsPrintedOnlyWithDebug() {
        assertThat(CliRun.execute("stats", "none", "--debug").err()).contains("\tat sightline.");
    }

    @Test
    void everyReportIsListed() {
        assertThat(CliRun.execute("stats", "--list").out())
                .contains(ReportRegistry.getAllReports().stream()
                        .map(Report::name)
                        .toList());
    }
}
