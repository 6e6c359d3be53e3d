package sightline.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

class BaselineTest {
    /** Written from the three storm-host runs by the first release of the format. It must never be regenerated. */
    private static final Path FORMAT_1 = Path.of("src/test/resources/baselines/storm-host-format-1.json");

    @TempDir
    Path directory;

    /** The file has the name of the run, so that titles are equal too. */
    private Path writeBaseline(Path run, Object... options) {
        Path file = directory.resolve(Traces.openRun(run).getName() + ".json");
        CliRun written = CliRun.execute(Stream.concat(Stream.of("baseline", run, "-o", file), Stream.of(options))
                .toArray());
        assertThat(written.status()).as(written.err()).isZero();
        return file;
    }

    private CliRun diffWithText(byte[] text) throws IOException {
        Path file = Files.write(directory.resolve(FORMAT_1.getFileName()), text);
        return Diffs.runDiff(file, Traces.STORM_PORTED, "-f", "csv");
    }

    @ParameterizedTest
    @CsvSource({
        "storm/storm-host-a.sqlite, storm/storm-ported-a.sqlite, --top=0",
        "storm/storm-host-a.sqlite, storm/storm-host-4, --steps",
        "heat-naive, heat-tuned, --nvtx=step",
        "heat-naive, heat-tuned, '--rank=1,2'"
    })
    void baselineGivesTheTablesAndVerdictOfItsRun(String before, String after, String option) {
        Path run = Traces.STORM.resolveSibling(before);
        Path other = Traces.STORM.resolveSibling(after);
        Path baseline = option.startsWith("--top") ? writeBaseline(run) : writeBaseline(run, option);

        for (String format : List.of("csv", "table")) {
            assertThat(Diffs.runDiff(baseline, other, "-r", "all", "-f", format, option))
                    .isEqualTo(Diffs.runDiff(run, other, "-r", "all", "-f", format, option));
        }
        assertThat(CliRun.execute("trend", other, baseline, option))
                .isEqualTo(CliRun.execute("trend", other, run, option))
                .matches(result -> result.status() == 0);
    }

    @Test
    void format1OpensWhole() throws IOException {
        Map<String, String> elapsed =
                Diffs.findRow(Diffs.getRows(FORMAT_1, Traces.STORM_PORTED, "verdict_times"), "Elapsed");

        assertThat(Diffs.getNumber(elapsed, "Before (ns)"))
                .isCloseTo(
                        Traces.listStormRepeats("host").stream()
                                .mapToDouble(Diffs::queryElapsedNs)
                                .average()
                                .orElseThrow(),
                        within(1.0));
        assertThat(CliRun.execute("baseline", FORMAT_1, "-o", "-").out()).isEqualTo(Files.readString(FORMAT_1));
    }

    @Test
    void baselineIsSmallStableAndPrivate() throws IOException {
        Path run = TraceBuilder.editDatabase(
                Traces.STORM_HOST,
                directory.resolve("run.sqlite"),
                "UPDATE META_DATA_CAPTURE SET value = '/home/s3cr3t/storm' WHERE name LIKE 'PROCESS_0:%'",
                "UPDATE TARGET_INFO_SYSTEM_ENV SET value = 's3cr3t' WHERE name = 'Hostname'",
                "UPDATE StringIds SET value = '/home/s3cr3t/storm.c' WHERE value LIKE '%storm.c'");
        String text = Files.readString(writeBaseline(run));

        assertThat(text).hasSizeLessThan(200_000).contains("storm.c:44").doesNotContain("s3cr3t", directory.toString());
        assertThat(CliRun.execute("baseline", run, "-o", "-").out()).isEqualTo(text);
    }

    @Test
    void sizeIsIndependentOfTheEventCount() throws IOException {
        ProgramBuilder.Loop loop = new ProgramBuilder.Loop(24, 100, ProgramBuilder.MS);
        long shortSize = Files.size(
                writeBaseline(new ProgramBuilder().setSteps(500, loop).writeTrace(directory, "short")));

        assertThat(Files.size(writeBaseline(
                        new ProgramBuilder().setSteps(10_000, loop).writeTrace(directory, "long"))))
                .isLessThan(shortSize * 11 / 10);
    }

    @Test
    void lineEndsEncodingAndFormattingChangeNothing() throws IOException {
        String text = Files.readString(FORMAT_1);
        CliRun expected = diffWithText(text.getBytes(StandardCharsets.UTF_8));
        JsonMapper mapper = JsonMapper.builder()
                .enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
                .build();

        assertThat(expected.status()).isZero();
        for (String variant : List.of(
                text.replace("\n", "\r\n"),
                "\uFEFF" + text,
                mapper.writeValueAsString(mapper.readTree(text)),
                text.replace("[0.0,", "[0,"))) {
            assertThat(diffWithText(variant.getBytes(StandardCharsets.UTF_8))).isEqualTo(expected);
        }
        assertThat(diffWithText(("\uFEFF" + text).getBytes(StandardCharsets.UTF_16LE)))
                .isEqualTo(expected);
    }

    @Test
    void damagedFileOrNewerVersionIsAnError() throws IOException {
        String text = Files.readString(FORMAT_1);
        Map<String, String> errorsByText = Map.of(
                text.substring(0, text.length() / 2),
                "is damaged",
                text.replace("\"runCount\": 3", "\"runCount\": 4"),
                "do not match its checksum",
                "<<<<<<< HEAD\n" + text,
                "not valid at line 1",
                text.replace("\"sightlineBaseline\": 1", "\"sightlineBaseline\": 2"),
                "needs a later release",
                "{\"name\": 1}",
                "is no baseline",
                "",
                "is no baseline");
        for (Map.Entry<String, String> variant : errorsByText.entrySet()) {
            CliRun run = diffWithText(variant.getKey().getBytes(StandardCharsets.UTF_8));
            assertThat(run.status()).isEqualTo(2);
            assertThat(run.err()).contains(variant.getValue());
        }
    }

    @Test
    void otherScopeIsAnError() {
        CliRun run = Diffs.runDiff(FORMAT_1, Traces.STORM_PORTED, "--nvtx", "step");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("has another scope", "--nvtx=step");
    }
}
