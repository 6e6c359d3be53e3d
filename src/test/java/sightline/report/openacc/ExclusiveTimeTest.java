package sightline.report.openacc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.analysis.openacc.ExclusiveTime;
import sightline.analysis.scope.Scope;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.EventTable;
import sightline.model.OpenAccKind;
import sightline.model.OpenAccSite;
import sightline.model.Run;
import sightline.table.Table;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.util.TimeRange;

/** Compares exclusive time with its definition on random nestings with ties, zero durations and several threads. */
class ExclusiveTimeTest {
    @TempDir
    Path directory;

    /** Each event has a unique source line, and therefore its own report row. */
    private record Event(int line, int thread, long start, long end, List<Event> children) {}

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void exclusiveTimeIsDurationMinusDirectChildren(int seed) {
        Random random = new Random(seed);
        List<Event> all = new ArrayList<>();
        for (int thread = 1; thread <= 3; thread++) {
            generateTree(random, thread, 10, 400, 0, all);
        }
        Run run = Traces.openRun(writeTree(all));
        long from = random.nextInt(200);
        for (TimeRange window : List.of(TimeRange.UNBOUNDED, new TimeRange(from, from + 150))) {
            Table table = Traces.buildTable(run, Scope.ALL.withTime(window), "openacc_excl_sum");
            ToLongFunction<Event> length = event ->
                    new TimeRange(event.start, event.end).intersect(window).getLengthNs();
            for (Event event : all) {
                if (window.isUnbounded() || length.applyAsLong(event) > 0) {
                    assertThat(Traces.findRow(table, "acc_wait@a.c:" + event.line))
                            .containsEntry("Inclusive Time (ns)", length.applyAsLong(event))
                            .containsEntry(
                                    "Total Time (ns)",
                                    length.applyAsLong(event)
                                            - event.children.stream()
                                                    .mapToLong(length)
                                                    .sum());
                }
            }
        }
        EventTable<OpenAccSite> events =
                Traces.loadProcesses(run).getFirst().getEvents().getOpenAcc();
        Table whole = Traces.buildTable(run, "openacc_excl_sum");
        assertThat(events.size()).isEqualTo(all.size()).isGreaterThan(20);
        for (int row = 0; row < events.size(); row++) {
            assertThat(Traces.findRow(whole, events.getDescriptor(row).name()))
                    .containsEntry("Total Time (ns)", ExclusiveTime.computeExclusiveNs(events, row));
        }
    }

    /** Parents precede their children, which breaks ties between events with equal start and end. */
    private static List<Event> generateTree(Random random, int thread, long from, long to, int depth, List<Event> all) {
        List<Event> siblings = new ArrayList<>();
        long now = from;
        for (int count = depth == 0 ? 8 : random.nextInt(4); count > 0 && depth < 6; count--) {
            long start = random.nextBoolean() ? now : now + random.nextLong((to - now) / 2 + 1);
            long end = switch (random.nextInt(depth == 0 ? 4 : 6)) {
                case 0 -> start;
                case 5 -> to;
                default -> start + random.nextLong((to - start) / 2 + 1);
            };
            Event event = new Event(all.size() + 1, thread, start, end, new ArrayList<>());
            all.add(event);
            event.children.addAll(generateTree(random, thread, start, end, depth + 1, all));
            siblings.add(event);
            now = end;
        }
        return siblings;
    }

    private Path writeTree(List<Event> events) {
        TraceBuilder trace = new TraceBuilder();
        events.stream()
                .sorted(Comparator.comparingLong(Event::end))
                .forEach(event -> trace.setThread(event.thread)
                        .addOpenAcc(OpenAccKind.WAIT, "a.c", event.line, event.start, event.end));
        return trace.writeTo(directory.resolve("t.sqlite"));
    }

    @Test
    void partialOverlapIsSubtractedFromEarlierEvent() {
        Run run = Traces.openRun(new TraceBuilder()
                .addOpenAcc(OpenAccKind.WAIT, "a.c", 1, 100, 200)
                .addOpenAcc(OpenAccKind.WAIT, "a.c", 2, 170, 500)
                .writeTo(directory.resolve("t.sqlite")));
        Table table = Traces.buildTable(run, "openacc_excl_sum");
        assertThat(Traces.findRow(table, "acc_wait@a.c:1")).containsEntry("Total Time (ns)", 70L);
        assertThat(Traces.findRow(table, "acc_wait@a.c:2")).containsEntry("Total Time (ns)", 330L);
        assertThat(table.diagnostics()).containsExactly(DiagnosticCode.PARTIAL_OVERLAP.create(1L, "OpenACC events"));
        assertThat(Traces.findRow(Traces.buildTable(run, "openacc_line_sum"), "a.c:1"))
                .containsEntry("Host Time (ns)", 70L);
    }
}
