package sightline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import blue.strategic.parquet.Hydrator;
import blue.strategic.parquet.ParquetReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Reads the exports back with Apache Parquet's reader, and with a JSON parser. */
class ExportCommandTest {
    @TempDir
    Path directory;

    private static List<Map<String, String>> readParquet(Path file) throws IOException {
        Hydrator<Map<String, String>, Map<String, String>, String> hydrator = new Hydrator<>() {
            @Override
            public Map<String, String> start() {
                return new HashMap<>();
            }

            @Override
            public Map<String, String> add(Map<String, String> row, String column, Object value) {
                row.put(column, Objects.toString(value, ""));
                return row;
            }

            @Override
            public Map<String, String> finish(Map<String, String> row) {
                return row;
            }
        };
        try (Stream<Map<String, String>> rows = ParquetReader.streamContent(file.toFile(), hydrator, path -> path[0])) {
            return rows.toList();
        }
    }

    @Test
    void parquetHasAllEventsByRank() throws IOException {
        Path target = directory.resolve("it's new/events");
        assertThat(CliRun.execute("export", Traces.HEAT_TUNED, "-f", "parquet", "-o", target)
                        .status())
                .isZero();
        assertThat(target.toFile().list()).containsExactlyInAnyOrder("rank=0", "rank=1", "rank=2", "rank=3");
        List<String> columns = List.of(
                "kind",
                "name",
                "start_ns",
                "duration_ns",
                "thread",
                "gpu",
                "stream",
                "bytes",
                "location",
                "variable",
                "nvtx_path",
                "peer",
                "wait_ns",
                "value");
        assertThat(readParquet(target.resolve("rank=2/events.parquet")).stream()
                        .map(row -> columns.stream()
                                .map(column -> row.getOrDefault(column, ""))
                                .toList()
                                .toString())
                        .sorted()
                        .toList())
                .hasSizeGreaterThan(1000)
                .isEqualTo(CliRun.execute("stats", Traces.HEAT_TUNED, "-r", "event_trace", "-f", "csv", "--rank", 2)
                        .getCsvRows()
                        .stream()
                        .map(row -> row.values().stream().skip(1).toList().toString())
                        .sorted()
                        .toList());
    }

    @Test
    void parquetReplacesOnlyAnEarlierExport() throws IOException {
        Path target = directory.resolve("events");
        CliRun.execute("export", Traces.HEAT_TUNED, "-f", "parquet", "-o", target);
        assertThat(CliRun.execute("export", Traces.CUDA_MIX, "-f", "parquet", "-o", target, "--nvtx", "absent")
                        .status())
                .isEqualTo(2);
        assertThat(target.toFile().list()).hasSize(4);

        CliRun.execute("export", Traces.CUDA_MIX, "-f", "parquet", "-o", target);
        assertThat(target.toFile().list()).containsExactly("rank=-1");

        Path notes = Files.writeString(target.resolve("rank=-1/notes.txt"), "mine");
        assertThat(CliRun.execute("export", Traces.HEAT_TUNED, "-f", "parquet", "-o", target)
                        .err())
                .contains("notes.txt");
        assertThat(notes).hasContent("mine");
        assertThat(directory.toFile().list()).containsExactly("events");
    }

    /** Returns each event with its numbers and texts, and with those of its arguments prefixed. */
    private static List<Map<String, String>> readTraceEvents(Path file) {
        List<Map<String, String>> events = new ArrayList<>();
        try (JsonParser json = new JsonFactory().createParser(ObjectReadContext.empty(), file)) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                int depth = json.streamReadContext().getNestingDepth();
                if (token == JsonToken.START_OBJECT && depth == 3) {
                    events.add(new HashMap<>());
                } else if (token.isScalarValue() && depth >= 3) {
                    events.getLast().put((depth == 3 ? "" : "args.") + json.currentName(), json.getString());
                }
            }
        }
        return events;
    }

    private static long getTimeNs(Map<String, String> event, String property) {
        return new BigDecimal(event.get(property)).movePointRight(3).longValueExact();
    }

    @Test
    void traceEventsHaveExactTimesAndLinkCallsToKernels() {
        Path file = directory.resolve("run.json");
        assertThat(CliRun.execute("export", Traces.CUDA_MIX, "-f", "trace-event", "-o", file)
                        .status())
                .isZero();
        Map<String, List<Map<String, String>>> byPhase =
                readTraceEvents(file).stream().collect(Collectors.groupingBy(event -> event.get("ph")));
        Map<String, Map<String, String>> slicesByPosition = byPhase.get("X").stream()
                .collect(Collectors.toMap(
                        event -> event.get("tid") + " " + event.get("ts"), event -> event, (outer, _) -> outer));
        Function<Map<String, String>, Map<String, String>> findSlice =
                flow -> slicesByPosition.get(flow.get("tid") + " " + flow.get("ts"));
        Map<String, Map<String, String>> callsByFlow =
                byPhase.get("s").stream().collect(Collectors.toMap(flow -> flow.get("id"), findSlice));

        assertThat(byPhase.get("f").stream()
                        .filter(flow -> findSlice.apply(flow).get("cat").equals("kernel"))
                        .map(flow -> getTimeNs(callsByFlow.get(flow.get("id")), "ts") + " "
                                + getTimeNs(findSlice.apply(flow), "ts") + " "
                                + getTimeNs(findSlice.apply(flow), "dur")))
                .hasSize(225)
                .containsExactlyInAnyOrderElementsOf(Traces.formatRows(
                        Traces.buildTable(Traces.openRun(Traces.CUDA_MIX), "cuda_kern_exec_trace"),
                        "API Start (ns)",
                        "Kernel Start (ns)",
                        "Kernel Dur (ns)"));
        assertThat(byPhase.get("X")).anyMatch(event -> event.get("name").equals("solver:phase, \"registered\""));
    }

    @Test
    void rangesThatCrossAreOnSeparateTracks() {
        Path trace = new TraceBuilder()
                .addNvtx("a", 100, 300)
                .addNvtx("b", 200, 400)
                .addNvtx("c", 500, 600)
                .writeTo(directory.resolve("t.sqlite"));
        CliRun.execute("export", trace, "-f", "trace-event", "-o", directory.resolve("t.json"));
        assertThat(readTraceEvents(directory.resolve("t.json")).stream()
                        .filter(event -> event.get("ph").equals("X"))
                        .collect(Collectors.groupingBy(
                                event -> event.get("tid"),
                                Collectors.mapping(event -> event.get("name"), Collectors.joining())))
                        .values())
                .containsExactlyInAnyOrder("ac", "b");
    }

    @Test
    void dashWritesToTheOpenStandardOutput() {
        Path file = directory.resolve("run.json");
        CliRun.execute("export", Traces.CUDA_MIX, "-f", "trace-event", "-o", file);

        assertThat(file)
                .isNotEmptyFile()
                .hasContent(CliRun.execute("export", Traces.CUDA_MIX, "-f", "trace-event", "-o", "-")
                        .out());
    }
}
