package sightline.ui.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sightline.analysis.calltree.CallLabel;
import sightline.analysis.scope.EventDurations;
import sightline.analysis.scope.Scope;
import sightline.compare.Change;
import sightline.compare.ChangeStatus;
import sightline.compare.Diff;
import sightline.model.EventDescriptor;
import sightline.ui.model.RunModel;
import sightline.ui.table.TableViewer;
import sightline.ui.widget.Widgets;
import sightline.util.Progress;

/** Creates the viewers of diff tables, and links their rows to both timelines and to the histograms. */
final class ChangeTable {
    private ChangeTable() {}

    /** {@code naming} supplies the function from descriptors to the row names of the current table. */
    static TableViewer createLinkedViewer(
            ComparisonModel comparisonModel,
            HistogramPair histograms,
            Supplier<Function<EventDescriptor, @Nullable String>> naming) {
        TableViewer viewer = createViewer(comparisonModel);
        viewer.getSelectionSignal().addListener(row -> {
            Change change = Diff.getChange(row);
            List<Function<Progress, EventDurations>> sources = new ArrayList<>();
            for (SidePane side : comparisonModel.getSides()) {
                RunModel.Highlight events = row.findKey(CallLabel.class)
                        .map(label -> comparisonModel.createHighlight(label, side))
                        .orElseGet(() -> comparisonModel.createHighlight(change, side, naming.get()));
                side.getModel().highlightProperty().set(Optional.of(events));
                Scope scope = side.getModel().scopeProperty().get();
                sources.add(progress -> new EventDurations(
                        side.getModel().getProcesses(),
                        side.getModel().getCache().resolveScope(scope, progress),
                        events.matches()));
            }
            histograms.showDurations(
                    change.formatDisplayName(),
                    progress -> sources.stream()
                            .map(source -> source.apply(progress))
                            .toList());
        });
        viewer.getActivationSignal()
                .addListener(_ -> comparisonModel
                        .getSides()
                        .forEach(side -> side.getTimelinePane().showLongest()));
        return viewer;
    }

    static TableViewer createViewer(ComparisonModel comparisonModel) {
        TableViewer viewer = Widgets.fillParent(new TableViewer(comparisonModel.getTaskRunner()));
        viewer.setDivergingBars(row -> Diff.getChange(row).status() == ChangeStatus.SAME);
        viewer.setMinSize(0, 0);
        return viewer;
    }
}
