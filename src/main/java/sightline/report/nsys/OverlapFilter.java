package sightline.report.nsys;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.pass.AnalysisPass;
import sightline.analysis.pass.Dependency;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventKind;
import sightline.model.EventRef;
import sightline.model.EventTable;
import sightline.model.NvtxRange;
import sightline.model.ProcessEvents;
import sightline.model.ProcessId;
import sightline.model.TracedProcess;
import sightline.model.TrackKey;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;
import sightline.storage.column.PairSorter;
import sightline.util.BadInputException;
import sightline.util.DurationParser;
import sightline.util.Progress;
import sightline.util.TimeRange;
import sightline.util.Units;

/**
 * The time filters of {@code nsys stats}. Unlike a scope, they keep the whole of each event that overlaps the range.
 *
 * @param trackFilter selects the tracks of a process whose events are kept
 */
public record OverlapFilter(TimeRange range, BiPredicate<TracedProcess, TrackKey> trackFilter) {
    private static final Pattern TIME_TERM = Pattern.compile(
            "\\G([-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?:e[-+]?\\d{1,2})?)(nsec|usec|msec|sec|min|hour|ns|us|ms|s|m|h|)");
    private static final Map<String, String> UNITS_BY_ALIAS =
            Map.of("", "ns", "nsec", "ns", "usec", "us", "msec", "ms", "sec", "s", "m", "min", "hour", "h");
    private static final Pattern INSTANCE = Pattern.compile("(?s)(.*?)(?:/(\\d{1,9}))?");

    /** Parses {@code [START]/[END]}. */
    public static OverlapFilter parseTimes(String text) {
        String[] bounds = text.split("/", -1);
        if (bounds.length != 2 || text.equals("/")) {
            throw new BadInputException(
                    "--filter-time '" + text + "' is not START/END, such as 1s/2s500ms, 1s/ or /2s.");
        }
        TimeRange range = new TimeRange(
                bounds[0].isEmpty() ? TimeRange.UNBOUNDED.fromNs() : parseTimeNs(bounds[0]),
                bounds[1].isEmpty() ? TimeRange.UNBOUNDED.toNs() : parseTimeNs(bounds[1]));
        if (range.getLengthNs() < 0) {
            throw new BadInputException("--filter-time '" + text + "' ends before it starts.");
        }
        return new OverlapFilter(range, (_, _) -> true);
    }

    /** Parses a sum of terms, such as {@code 1s2ms}. */
    private static long parseTimeNs(String text) {
        List<MatchResult> terms =
                TIME_TERM.matcher(text.toLowerCase(Locale.ROOT)).results().toList();
        if (terms.isEmpty() || terms.getLast().end() < text.length()) {
            throw new BadInputException("'" + text
                    + "' is not a time such as 1500000, 1.5ms or 1s500ms. The units are ns, us, ms, s, min and h.");
        }
        return terms.stream()
                .mapToLong(term -> DurationParser.parseDurationNs(new BigDecimal(term.group(1)).toPlainString()
                        + UNITS_BY_ALIAS.getOrDefault(term.group(2), term.group(2))))
                .sum();
    }

    /** Finds the range that {@code NAME[@DOMAIN][/INDEX]} names. The instances of all processes in scope are numbered by their starts. */
    public static OverlapFilter findNvtxRange(String text, AnalysisCache cache, Scope scope, Progress progress) {
        Matcher instance = INSTANCE.matcher(text);
        String name = instance.matches() ? instance.group(1) : text;
        int index = instance.group(2) == null ? 0 : Integer.parseInt(instance.group(2));
        List<TracedProcess> processes = new ArrayList<>();
        // An id has the index of the process in the high 32 bits, and the row in the low.
        PairSorter idsByStart = new PairSorter();
        AnalysisPass pass = AnalysisPass.preparePass(
                cache, Scope.ALL.withRanks(scope.ranks()), Set.of(Dependency.ALIGNED_CLOCKS), progress);
        pass.addConsumer(Set.of(EventKind.NVTX), scoped -> {
            EventTable<NvtxRange> ranges = scoped.getEvents().getNvtxRanges();
            ranges.findRows(range -> range.isRange()
                            && name.stripTrailing()
                                    .equals(range.text().stripTrailing()
                                            + (range.domain().isEmpty() ? "" : "@" + range.domain())))
                    .forEach(row ->
                            idsByStart.addPair(ranges.getStartNs(row), (long) processes.size() << Integer.SIZE | row));
            processes.add(scoped.getProcess());
        });
        pass.execute();
        LongColumn ids = idsByStart.buildSortedValues();
        if (index >= ids.size()) {
            throw new BadInputException(cache.getRun().getName() + " has "
                    + Units.formatCount(ids.size(), "NVTX range") + " named '" + name + "', so none has the index "
                    + index + ". Write NAME[@DOMAIN][/INDEX]: the report nvtx_sum lists the names.");
        }
        TracedProcess process = processes.get((int) (ids.get(index) >> Integer.SIZE));
        return createForRange(new EventRef(process, process.getEvents().getNvtxRanges(), ids.getInt(index)));
    }

    /** As in nsys, only the range's process is kept and, unless the range is on its main thread, no other thread. */
    private static OverlapFilter createForRange(EventRef range) {
        ProcessId owner = ProcessId.fromProcess(range.process());
        TrackKey thread = range.getTrackKey();
        boolean isMainThread = thread.equals(new TrackKey.HostThread(owner.pid()));
        return new OverlapFilter(
                range.getTimeRange(),
                (process, track) -> ProcessId.fromProcess(process).equals(owner)
                        && (isMainThread
                                || !(track instanceof TrackKey.HostThread)
                                || track.equals(thread)
                                || track.equals(TrackKey.HostThread.NONE)));
    }

    /** Returns a view with only the events that overlap the range. As in nsys, one that ends at its start does. */
    ScopedProcess filterEvents(ScopedProcess scoped) {
        ProcessEvents events = scoped.getEvents();
        ScopedProcess window = scoped.withScope(Scope.ALL.withTime(new TimeRange(range.fromNs() - 1, range.toNs())));
        Function<EventTable<?>, LongColumn> findRows = table -> {
            LongColumnBuilder rows = new LongColumnBuilder();
            table.getTracks().stream()
                    .filter(track -> trackFilter.test(scoped.getProcess(), track.key()))
                    .forEach(track -> window.forEachEvent(table, track, (row, _) -> {
                        if (table.getEndNs(row) >= range.fromNs()) {
                            rows.add(row);
                        }
                    }));
            return rows.build();
        };
        return scoped.withEvents(new ProcessEvents(
                kind -> events.getTable(kind).selectRows(findRows.apply(events.getTable(kind))),
                events.getMpiArguments().selectCalls(findRows.apply(events.getMpiCalls()))));
    }
}
