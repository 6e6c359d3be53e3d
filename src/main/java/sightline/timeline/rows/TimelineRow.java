package sightline.timeline.rows;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.model.TracedProcess;
import sightline.timeline.lanes.CounterTrack;
import sightline.timeline.lanes.Lane;

/** A node of the row tree. Its user-controlled state is in {@link RowTree}. */
public final class TimelineRow {
    private static final int DEFAULT_COLLAPSED_LANES = 8;

    private final Kind kind;
    private final String title;
    private final String detail;
    private final @Nullable TracedProcess process;
    private final List<TimelineRow> children;
    private final List<List<Lane>> strips;
    private final @Nullable CounterTrack counter;
    private final int collapsedLaneCount;
    private @Nullable TimelineRow parent;

    public enum Kind {
        PROCESS,
        /** A thread or a GPU. */
        GROUP,
        /** One of many worker threads. It is collapsed initially, so that the GPUs stay on screen. */
        WORKER,
        /** Helper threads or launchers, which are collapsed initially. */
        AUXILIARY,
        EVENTS,
        COUNTER
    }

    TimelineRow(
            Kind kind,
            String title,
            String detail,
            @Nullable TracedProcess process,
            List<TimelineRow> children,
            List<List<Lane>> strips,
            @Nullable CounterTrack counter,
            int collapsedLaneCount) {
        this.collapsedLaneCount = collapsedLaneCount;
        this.kind = kind;
        this.title = title;
        this.detail = detail;
        this.process = process;
        this.children = List.copyOf(children);
        this.strips = strips.stream().filter(strip -> !strip.isEmpty()).toList();
        this.counter = counter;
        children.forEach(child -> child.parent = this);
    }

    static TimelineRow createGroupRow(
            Kind kind,
            String title,
            String detail,
            @Nullable TracedProcess process,
            List<TimelineRow> children,
            List<List<Lane>> activity) {
        return new TimelineRow(kind, title, detail, process, children, activity, null, DEFAULT_COLLAPSED_LANES);
    }

    static TimelineRow createEventRow(String title, List<Lane> lanes) {
        return createEventRow(title, lanes, DEFAULT_COLLAPSED_LANES);
    }

    static TimelineRow createEventRow(String title, List<Lane> lanes, int collapsedLaneCount) {
        return createEventRow(title, "", lanes, collapsedLaneCount);
    }

    static TimelineRow createStreamRow(String title, String detail, List<Lane> lanes) {
        return createEventRow(title, detail, lanes, DEFAULT_COLLAPSED_LANES);
    }

    private static TimelineRow createEventRow(String title, String detail, List<Lane> lanes, int collapsedLaneCount) {
        List<List<Lane>> strips = lanes.stream().map(List::of).toList();
        return new TimelineRow(
                Kind.EVENTS,
                title,
                detail,
                lanes.getFirst().getSource().getProcess(),
                List.of(),
                strips,
                null,
                collapsedLaneCount);
    }

    static TimelineRow createCounterRow(String title, TracedProcess process, CounterTrack counter) {
        String peak = "≤ " + counter.formatLevel(counter.getPeak());
        return new TimelineRow(Kind.COUNTER, title, peak, process, List.of(), List.of(), counter, 0);
    }

    public Kind getKind() {
        return kind;
    }

    public String getTitle() {
        return title;
    }

    /** Returns secondary text such as a GPU's model, or the empty string. */
    public String getDetail() {
        return detail;
    }

    /** Returns empty for the group of launchers. */
    public Optional<TracedProcess> getProcess() {
        return Optional.ofNullable(process);
    }

    public Optional<TimelineRow> getParent() {
        return Optional.ofNullable(parent);
    }

    public List<TimelineRow> getChildren() {
        return children;
    }

    public boolean isGroup() {
        return !children.isEmpty();
    }

    /**
     * Returns the horizontal strips of the row, from the top. An event row has one lane per strip. A group has a host
     * strip and a GPU strip, each with non-overlapping lanes of several tables.
     */
    public List<List<Lane>> getStrips() {
        return strips;
    }

    /** Returns the number of strips that are drawn while the row is collapsed. */
    int getCollapsedLaneCount() {
        return Math.min(strips.size(), collapsedLaneCount);
    }

    public Optional<CounterTrack> findCounter() {
        return Optional.ofNullable(counter);
    }

    /** Returns this row and its descendants in preorder. */
    public Stream<TimelineRow> streamSubtree() {
        return Stream.concat(Stream.of(this), children.stream().flatMap(TimelineRow::streamSubtree));
    }

    /** Returns this row and its ancestors, from the inside out. */
    public Stream<TimelineRow> streamAncestry() {
        return Stream.iterate(this, Objects::nonNull, row -> row.parent);
    }

    /** Returns text such as {@code Rank 0 › GPU 0 › Stream 14}. */
    public String getPath() {
        return parent == null ? title : parent.getPath() + " › " + title;
    }
}
