package sightline.timeline.select;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import sightline.model.EventDescriptor;
import sightline.model.EventRef;
import sightline.model.EventTable;
import sightline.timeline.Timeline;
import sightline.timeline.lanes.BusyTimeBins;
import sightline.timeline.lanes.Lane;
import sightline.timeline.lanes.LanePacker;
import sightline.timeline.lanes.TimeBins;
import sightline.timeline.rows.ActivityOverview;
import sightline.timeline.rows.TimelineRow;
import sightline.timeline.view.Viewport;
import sightline.util.Parallel;
import sightline.util.Progress;

/** The events that match a search or a table row. They form their own lanes, and so are drawn like any others. */
public final class SearchMatches {
    /** Above this number of matching lanes in a row, a collapsed group draws their union. */
    private static final int MAX_SEPARATE_LANES = 12;

    private final Map<Lane, Lane> byLane = new HashMap<>();
    private final Map<TimelineRow, List<Lane>> byGroup = new HashMap<>();

    /** In row order. Excludes projected NVTX ranges, which would count twice. */
    private final List<Lane> counted = new ArrayList<>();

    private final BitSet occupied = new BitSet();
    private long count;
    private long totalNs;
    private Optional<EventRef> longest = Optional.empty();

    /** Makes one pass over the descriptors, and one over the events of each table that has a match. */
    public SearchMatches(Timeline timeline, Predicate<EventDescriptor> filter, Progress progress) {
        this(timeline, filter, Optional.empty(), progress);
    }

    /** The events must also pass {@code eventFilter}. */
    public SearchMatches(
            Timeline timeline,
            Predicate<EventDescriptor> filter,
            Optional<Predicate<EventRef>> eventFilter,
            Progress progress) {
        List<TimelineRow> eventRows = timeline.getEventRows();
        Map<EventTable<?>, Optional<boolean[]>> matchesByTable = new ConcurrentHashMap<>();
        Predicate<EventDescriptor> cancelable = descriptor -> {
            progress.checkCanceled();
            return filter.test(descriptor);
        };
        List<List<Lane>> found = Parallel.mapTasks(
                eventRows,
                row -> row.getStrips().stream()
                        .map(strip -> {
                            progress.checkCanceled();
                            Lane lane = filterLane(strip.getFirst(), matchesByTable, cancelable);
                            return eventFilter
                                    .map(matches -> lane.filterEvents(index -> matches.test(lane.getEvent(index))))
                                    .orElse(lane);
                        })
                        .toList());
        for (int index = 0; index < eventRows.size(); index++) {
            progress.checkCanceled();
            addRow(eventRows.get(index), found.get(index));
        }
        BusyTimeBins overview =
                new BusyTimeBins(new TimeBins(Viewport.fromRange(timeline.getBounds()), ActivityOverview.BIN_COUNT));
        timeline.getRoots().forEach(root -> getMatchesBelow(root).forEach(overview::addAllEvents));
        IntStream.range(0, ActivityOverview.BIN_COUNT)
                .filter(column -> !overview.isEmpty(column))
                .forEach(occupied::set);
    }

    private static Lane filterLane(
            Lane lane, Map<EventTable<?>, Optional<boolean[]>> matchesByTable, Predicate<EventDescriptor> filter) {
        EventTable<?> table = lane.getSource().getEvents();
        // Projected NVTX ranges share the descriptors of their source table, which are tested only once.
        return matchesByTable
                .computeIfAbsent(lane.getEvent(0).table(), _ -> table.findMatchingDescriptors(filter))
                .map(ids -> lane.filterEvents(index -> ids[table.getDescriptorId(lane.getRow(index))]))
                .orElseGet(lane::createEmptyCopy);
    }

    private void addRow(TimelineRow row, List<Lane> found) {
        IntStream.range(0, found.size())
                .filter(lane -> found.get(lane).size() > 0)
                .forEach(lane -> byLane.put(row.getStrips().get(lane).getFirst(), found.get(lane)));
        List<Lane> own = found.stream()
                .filter(lane -> lane.size() > 0
                        && lane.getEvent(0).table() == lane.getSource().getEvents())
                .toList();
        own.forEach(this::countLane);
        if (own.isEmpty()) {
            return;
        }
        Lane merged = LanePacker.mergeLanes(own);
        for (int index = 0; index < merged.size(); index++) {
            totalNs += merged.getEndNs(index) - merged.getStartNs(index);
        }
        List<Lane> summary = own.size() > MAX_SEPARATE_LANES ? List.of(merged) : own;
        row.streamAncestry()
                .skip(1)
                .forEach(group ->
                        byGroup.computeIfAbsent(group, _ -> new ArrayList<>()).addAll(summary));
    }

    private void countLane(Lane matching) {
        counted.add(matching);
        count += matching.size();
        long maxDurationNs =
                longest.map(event -> event.getTimeRange().getLengthNs()).orElse(-1L);
        for (int index = 0; index < matching.size(); index++) {
            long durationNs = matching.getEndNs(index) - matching.getStartNs(index);
            if (durationNs > maxDurationNs) {
                maxDurationNs = durationNs;
                longest = Optional.of(matching.getEvent(index));
            }
        }
    }

    public long getCount() {
        return count;
    }

    /** Returns the covered time, summed over the rows. A match nested in another of its row adds nothing. */
    public long getTotalNs() {
        return totalNs;
    }

    public Optional<EventRef> getLongestEvent() {
        return longest;
    }

    /** Returns the matches in {@code lane} as one lane, or no lane. */
    public List<Lane> getMatchesIn(Lane lane) {
        Lane matching = byLane.get(lane);
        return matching == null ? List.of() : List.of(matching);
    }

    /** Returns the matches in all descendants of {@code group}. */
    public List<Lane> getMatchesBelow(TimelineRow group) {
        return byGroup.getOrDefault(group, List.of());
    }

    /** Returns true if there is a match in the bins {@code [from, to)} of the {@link ActivityOverview}. */
    public boolean hasMatchInBins(int from, int to) {
        return !occupied.get(from, to).isEmpty();
    }

    /** Returns the 1-based ordinal of a match, ordered by start and then by row. */
    public OptionalLong findMatchNumber(EventRef event) {
        for (int lane = 0; lane < counted.size(); lane++) {
            Lane own = counted.get(lane);
            int index = own.getSource().getEvents() == event.table() ? own.indexOf(event.row()) : EventTable.NONE;
            if (index != EventTable.NONE) {
                long before = index;
                for (int other = 0; other < counted.size(); other++) {
                    long limit = own.getStartNs(index) + (other < lane ? 1 : 0);
                    before += other == lane ? 0 : counted.get(other).findFirstStartingAtOrAfter(limit);
                }
                return OptionalLong.of(before + 1);
            }
        }
        return OptionalLong.empty();
    }

    /**
     * Returns the next match for {@code direction} 1 and the previous one for -1, with wraparound. Starts from {@code
     * timeNs} if there is no current event.
     */
    public Optional<EventRef> findAdjacentMatch(Optional<EventRef> current, long timeNs, int direction) {
        if (count == 0) {
            return Optional.empty();
        }
        OptionalLong number = current.map(this::findMatchNumber).orElse(OptionalLong.empty());
        long from = current.map(event -> event.getTimeRange().fromNs()).orElse(timeNs);
        long position =
                number.isPresent() ? number.getAsLong() - 1 + direction : countBefore(from) + Math.min(0, direction);
        return Optional.of(getMatchAt(Math.floorMod(position, count)));
    }

    private long countBefore(long timeNs) {
        return counted.stream()
                .mapToLong(lane -> lane.findFirstStartingAtOrAfter(timeNs))
                .sum();
    }

    /** Bisects the start time of the match, and then counts through the matches with that start. */
    private EventRef getMatchAt(long position) {
        long low = counted.stream().mapToLong(lane -> lane.getStartNs(0)).min().orElseThrow();
        long high = counted.stream()
                .mapToLong(lane -> lane.getStartNs(lane.size() - 1))
                .max()
                .orElseThrow();
        while (low < high) {
            long middle = low + (high - low) / 2;
            if (countBefore(middle + 1) > position) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        long skipped = position - countBefore(low);
        for (Lane lane : counted) {
            int first = lane.findFirstStartingAtOrAfter(low);
            int tied = lane.findFirstStartingAtOrAfter(low + 1) - first;
            if (skipped < tied) {
                return lane.getEvent(first + (int) skipped);
            }
            skipped -= tied;
        }
        throw new IllegalArgumentException("There is no match number " + position);
    }
}
