package sightline.report.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sightline.analysis.gpu.IdleCause;
import sightline.analysis.scope.Scope;
import sightline.model.OpenAccKind;
import sightline.model.Run;
import sightline.table.Table;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.util.TimeRange;

/** Compares the sweep with a reference model that evaluates each nanosecond of a random trace independently. */
class IdleReferenceModelTest {
    private static final int LENGTH = 3000;

    private final TraceBuilder trace = new TraceBuilder();
    private final List<GpuOperation> work = new ArrayList<>();
    private final List<HostEvent> hostEvents = new ArrayList<>();
    private final Set<Long> starts = new HashSet<>();
    private Random random;

    /** A GPU operation; {@code thread} is -1 if it has no API call. */
    private record GpuOperation(int gpu, long start, long end, int thread, long submitted) {}

    private record HostEvent(int thread, IdleCause cause, String name, long start, long end) {}

    static LongStream getSeeds() {
        return LongStream.range(0, 25);
    }

    @ParameterizedTest
    @MethodSource("getSeeds")
    void idleCausesMatchReferenceModelForEveryNanosecond(long seed, @TempDir Path directory) {
        random = new Random(seed);
        for (int thread = 0; thread < 3; thread++) {
            trace.setProcess(100 + thread / 2).setThread(200 + thread);
            fillRandomEvents(thread, 1, LENGTH, 0);
        }
        Run run = Traces.openRun(trace.writeTo(directory.resolve("t.sqlite")));
        long from = random.nextInt(LENGTH / 2);
        for (TimeRange range : List.of(TimeRange.UNBOUNDED, new TimeRange(from, from + LENGTH / 3))) {
            Table table = Traces.buildTable(run, Scope.ALL.withTime(range), "gpu_idle_sum");
            assertThat(Traces.getTotals(table, "Idle Time (ns)", "GPU", "Cause", "Name"))
                    .isNotEmpty()
                    .isEqualTo(computeExpectedIdleTime(range));
        }
    }

    /** Generates nested host events. CUDA calls have no children. */
    private void fillRandomEvents(int thread, long from, long to, int depth) {
        long start = from + 1 + random.nextInt(20);
        while (start + 2 < to) {
            long end = Math.min(to - 1, start + 1 + random.nextInt(300 >> 2 * depth));
            IdleCause cause = depth == 3 ? IdleCause.CUDA : IdleCause.values()[random.nextInt(4)];
            hostEvents.add(
                    new HostEvent(thread, cause, writeTrace(cause, random.nextInt(3) + 1, start, end), start, end));
            if (cause != IdleCause.CUDA) {
                fillRandomEvents(thread, start, end, depth + 1);
            } else if (random.nextInt(3) == 0) {
                addLaunch(thread, start, end);
            }
            start = end + random.nextInt(30);
        }
    }

    private String writeTrace(IdleCause cause, int number, long start, long end) {
        String name = "name" + number;
        switch (cause) {
            case MPI -> trace.addMpi("OTHER", name, start, end);
            case CUDA -> trace.addCall(name, start, end);
            case HOST -> trace.addNvtx(name, start, end);
            default -> trace.addOpenAcc(OpenAccKind.UPDATE, "a.c", number, start, end);
        }
        return cause == IdleCause.OPENACC ? "acc_update@a.c:" + number : name;
    }

    /** Start times are unique, because a tie would make the next operation ambiguous. */
    private void addLaunch(int thread, long called, long submitted) {
        long start = called + random.nextInt(60);
        long end = start + 1 + random.nextInt(60);
        int gpu = random.nextInt(2);
        boolean hasCall = random.nextInt(8) > 0;
        if (starts.add(start)) {
            Object[] link = hasCall ? new Object[0] : new Object[] {"correlationId", 0};
            trace.setStream(gpu, random.nextInt(3)).addGpuWork("MEMSET", start, end, link);
            work.add(new GpuOperation(gpu, start, end, hasCall ? thread : -1, submitted));
        }
    }

    private Map<String, Long> computeExpectedIdleTime(TimeRange range) {
        Map<String, Long> idle = new TreeMap<>();
        for (int gpu : List.of(0, 1)) {
            List<GpuOperation> processOperations =
                    work.stream().filter(first -> first.gpu() == gpu).toList();
            LongStream.range(Math.max(0, range.fromNs()), Math.min(2 * LENGTH, range.toNs()))
                    .filter(time -> processOperations.stream().anyMatch(first -> first.end() <= time))
                    .filter(time ->
                            processOperations.stream().noneMatch(first -> first.start() <= time && time < first.end()))
                    .forEach(time -> processOperations.stream()
                            .filter(first -> first.start() > time)
                            .min(Comparator.comparingLong(GpuOperation::start))
                            .ifPresent(next ->
                                    idle.merge("GPU " + gpu + " " + getExpectedCause(next, time), 1L, Long::sum)));
        }
        return idle;
    }

    private String getExpectedCause(GpuOperation next, long time) {
        if (next.thread() < 0) {
            return "no call [CUDA memset]";
        }
        if (time >= next.submitted()) {
            return "queued (already submitted)";
        }
        // The outermost call or directive and the innermost NVTX range determine the cause.
        return hostEvents.stream()
                .filter(event -> event.thread() == next.thread() && event.start() <= time && time < event.end())
                .min(Comparator.comparing(HostEvent::cause)
                        .thenComparingLong(event -> event.cause() == IdleCause.HOST ? -event.start() : event.start()))
                .map(event -> event.cause().getTitle() + " " + event.name())
                .orElse("host code (no NVTX range)");
    }
}
