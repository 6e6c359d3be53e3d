package sightline.ui.compare;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import sightline.compare.AlignmentAnchors;
import sightline.model.EventDescriptor;
import sightline.model.EventRef;
import sightline.timeline.view.Viewport;
import sightline.ui.model.Signal;
import sightline.ui.timeline.TimelinePane;
import sightline.util.TimeRange;

/** Synchronizes the viewports of both timelines, with an anchor time of each at the same position. */
final class ViewportLink {
    private final ComparisonModel comparisonModel;
    private final Signal<String> messages;
    private final BooleanProperty linked = new SimpleBooleanProperty(true);
    private final StringProperty alignment = new SimpleStringProperty();
    /** The anchor time of each side. */
    private final Map<SidePane, Long> anchors = new HashMap<>();

    ViewportLink(ComparisonModel comparisonModel, Signal<String> messages) {
        this.comparisonModel = comparisonModel;
        this.messages = messages;
        for (SidePane side : comparisonModel.getSides()) {
            side.getTimelinePane().viewportProperty().addListener((_, _, _) -> syncViewport(side));
        }
        linked.addListener((_, _, _) -> syncViewport(comparisonModel.getBefore()));
        alignAtStart();
        if (hasKernels()) {
            alignAtFirstKernel();
        }
    }

    BooleanProperty linkedProperty() {
        return linked;
    }

    /** The description of the current anchors. */
    StringProperty alignmentProperty() {
        return alignment;
    }

    boolean hasKernels() {
        return comparisonModel.getSides().stream()
                .allMatch(side -> findFirstKernelStart(side).isPresent());
    }

    private static OptionalLong findFirstKernelStart(SidePane side) {
        return AlignmentAnchors.findFirstKernelStart(side.getModel().getProcesses());
    }

    void alignAtStart() {
        setAnchors("the start", _ -> 0);
        showRange(side -> side.getTimeline().getExtent());
    }

    void alignAtFirstKernel() {
        setAnchors("the first kernel", side -> findFirstKernelStart(side).orElseThrow());
        showRange(side ->
                AlignmentAnchors.findGpuSpan(side.getModel().getProcesses()).orElseThrow());
    }

    /** If only one side has a selected event, its counterpart on the other side is selected first. */
    void alignAtSelection() {
        List<SidePane> selected = comparisonModel.getSides().stream()
                .filter(side -> side.getModel().selectionProperty().get().isPresent())
                .toList();
        if (selected.isEmpty()) {
            messages.emit("Select an event first, in one timeline or in each.");
        } else if (selected.size() == 1) {
            selectCounterpart(selected.getFirst());
        } else {
            alignAtBothSelections(comparisonModel.getBefore());
        }
    }

    private void selectCounterpart(SidePane side) {
        SidePane other = getOtherSide(side);
        EventRef event = side.getModel().selectionProperty().get().orElseThrow();
        Function<EventDescriptor, String> current = comparisonModel.getSharedNamer(side);
        Function<EventDescriptor, String> counterpartNames = comparisonModel.getSharedNamer(other);
        comparisonModel
                .getTaskRunner()
                .startTask(
                        this,
                        _ -> AlignmentAnchors.findCounterpart(
                                event, current, other.getModel().getProcesses(), counterpartNames),
                        found -> {
                            if (found.isEmpty()) {
                                messages.emit(other.getName() + " has no such event: select one there too.");
                            } else if (side.getModel().selectionProperty().get().isPresent()) {
                                other.getModel().selectionProperty().set(found);
                                alignAtBothSelections(side);
                            }
                        });
    }

    private void alignAtBothSelections(SidePane referenceSide) {
        ToLongFunction<SidePane> start = side -> side.getModel()
                .selectionProperty()
                .get()
                .orElseThrow()
                .getTimeRange()
                .fromNs();
        Viewport view = referenceSide.getTimelinePane().viewportProperty().get();
        setAnchors("selected events", start);
        double position = view.getPositionOf(start.applyAsLong(referenceSide));
        referenceSide
                .getTimelinePane()
                .viewportProperty()
                .set(position >= 0 && position <= 1 ? view : view.centerOn(start.applyAsLong(referenceSide)));
        syncViewport(referenceSide);
    }

    private void setAnchors(String description, ToLongFunction<SidePane> anchor) {
        comparisonModel.getSides().forEach(side -> anchors.put(side, anchor.applyAsLong(side)));
        comparisonModel
                .getSides()
                .forEach(side -> side.getTimelinePane()
                        .boundsProperty()
                        .set(spanBothSides(side, item -> item.getTimeline().getBounds())));
        alignment.set(description);
        linked.set(true);
    }

    private void showRange(Function<SidePane, TimeRange> times) {
        TimelinePane pane = comparisonModel.getBefore().getTimelinePane();
        pane.viewportProperty()
                .set(Viewport.createAround(spanBothSides(comparisonModel.getBefore(), times))
                        .clampTo(pane.boundsProperty().get()));
        syncViewport(comparisonModel.getBefore());
    }

    /** Returns the span of both sides' ranges, on the clock of {@code side}. */
    private TimeRange spanBothSides(SidePane side, Function<SidePane, TimeRange> times) {
        return times.apply(side).spanWith(times.apply(getOtherSide(side)).shiftBy(getClockLeadNs(side)));
    }

    private void syncViewport(SidePane moved) {
        if (linked.get()) {
            getOtherSide(moved)
                    .getTimelinePane()
                    .viewportProperty()
                    .set(moved.getTimelinePane().viewportProperty().get().shiftBy(-getClockLeadNs(moved)));
        }
    }

    /** Returns the anchor time of {@code side} minus that of the other side. */
    private long getClockLeadNs(SidePane side) {
        return anchors.getOrDefault(side, 0L) - anchors.getOrDefault(getOtherSide(side), 0L);
    }

    private SidePane getOtherSide(SidePane side) {
        return side.equals(comparisonModel.getBefore()) ? comparisonModel.getAfter() : comparisonModel.getBefore();
    }
}
