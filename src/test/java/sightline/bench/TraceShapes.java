package sightline.bench;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import sightline.testing.TraceBuilder;

/** The SQL that turns the trace of 3 million events into one that is large in another way. */
public final class TraceShapes {
    public static final String UNPOP_STEPS = "UPDATE NVTX_EVENTS SET end = NULL WHERE text = 'step'";

    private static final List<String> OPENACC_TABLES = List.of("OPENACC_OTHER", "OPENACC_DATA", "OPENACC_LAUNCH");
    private static final List<String> GPU_TABLES = List.of("KERNEL", "MEMCPY", "SYNCHRONIZATION");

    static final Map<String, List<String>> STATEMENTS_BY_NAME = Map.of(
            "unpopped", List.of(UNPOP_STEPS),
            "directives",
                    updateTables(OPENACC_TABLES, "lineNo = lineNo + 100 * " + selectTimeSlice(1000))
                            .toList(),
            "streams",
                    updateTables(GPU_TABLES, "streamId = correlationId % 2000").toList(),
            "threads", updateThreads("globalTid + " + selectTimeSlice(500)).toList(),
            "processes",
                    Stream.of(
                                    updateThreads("globalTid + (" + selectTimeSlice(64) + " << 24)"),
                                    updateTables(
                                            GPU_TABLES, "globalPid = globalPid + (" + selectTimeSlice(64) + " << 24)"),
                                    Stream.of(
                                            countUpTo(63)
                                                    + "INSERT INTO MPI_RANKS SELECT globalTid + (n << 24), n FROM MPI_RANKS, numbers"))
                            .flatMap(Function.identity())
                            .toList(),
            "stacks", addSamples(1_000_000));

    private TraceShapes() {}

    /** Adds samples with stacks of 40 frames that all differ. */
    public static List<String> addSamples(int count) {
        return List.of(
                "CREATE TABLE COMPOSITE_EVENTS (id INTEGER PRIMARY KEY, start INTEGER NOT NULL, globalTid INTEGER, cpuCycles INTEGER)",
                "CREATE TABLE SAMPLING_CALLCHAINS (id INTEGER, symbol INTEGER, module INTEGER, stackDepth INTEGER, PRIMARY KEY (id, stackDepth))",
                countUpTo(5000) + "INSERT INTO StringIds SELECT 100000 + n, 'function_' || n FROM numbers",
                countUpTo(count)
                        + "INSERT INTO COMPOSITE_EVENTS SELECT n, n * 20000, globalTid, 1 FROM numbers, MPI_RANKS",
                countUpTo(40)
                        + "INSERT INTO SAMPLING_CALLCHAINS SELECT id, 100001 + (id * n * 7919 + id / 5000 * n * n) % 5000, 100001, n - 1"
                        + " FROM COMPOSITE_EVENTS CROSS JOIN numbers");
    }

    private static Stream<String> updateTables(List<String> tables, String assignment) {
        return tables.stream().map(table -> "UPDATE " + TraceBuilder.CUPTI + table + " SET " + assignment);
    }

    private static Stream<String> updateThreads(String globalTid) {
        return Stream.of(
                        updateTables(OPENACC_TABLES, "globalTid = " + globalTid),
                        updateTables(List.of("RUNTIME"), "globalTid = " + globalTid),
                        Stream.of("NVTX_EVENTS", "MPI_START_WAIT_EVENTS", "MPI_COLLECTIVES_EVENTS")
                                .map(table -> "UPDATE " + table + " SET globalTid = " + globalTid))
                .flatMap(Function.identity());
    }

    private static String selectTimeSlice(int sliceCount) {
        return "(start * " + sliceCount + " / (SELECT duration FROM ANALYSIS_DETAILS))";
    }

    private static String countUpTo(int count) {
        return "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < " + count + ") ";
    }
}
