package sightline.ui.compare;

import javafx.beans.value.ObservableValue;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import sightline.analysis.scope.Scope;
import sightline.timeline.Timeline;
import sightline.ui.model.RunModel;
import sightline.ui.scope.ScopeBar;
import sightline.ui.timeline.DetailsPane;
import sightline.ui.timeline.TimelinePane;
import sightline.ui.widget.Widgets;

/** The header and the timeline of one side of a comparison. */
final class SidePane extends VBox {
    private final RunModel model;
    private final OpenRun run;
    private final TimelinePane pane;
    private final DetailsPane details;
    private final Label role = Widgets.preventShrink(Widgets.createLabel("", "side-role"));

    SidePane(OpenRun run, Scope scope, ObservableValue<Boolean> dark) {
        this.run = run;
        model = new RunModel(run.timeline());
        model.scopeProperty().set(scope);
        pane = new TimelinePane(model);
        pane.setOverviewShown(false);
        if (model.getRun().getRanks().size() > 1) {
            pane.collapseRows();
        }
        pane.darkProperty().bind(dark);
        details = new DetailsPane(model);
        details.darkProperty().bind(dark);
        Label times = Widgets.createLabel("", "muted");
        times.textProperty()
                .bind(model.scopeProperty()
                        .map(now -> now.timeRange().isUnbounded() ? "" : ScopeBar.formatTimeRange(now.timeRange())));
        HBox header = new HBox(
                role, Widgets.createLabel(getName(), "strong"), times, Widgets.createSpacer(), pane.getSearchBar());
        getChildren().addAll(Widgets.withStyle(header, "side-header"), Widgets.fillParent(pane));
        setMinSize(0, 0);
    }

    void setRole(boolean before) {
        setId(before ? "before" : "after");
        role.setText(before ? "Before" : "After");
    }

    String getName() {
        return run.getRun().getName();
    }

    RunModel getModel() {
        return model;
    }

    Timeline getTimeline() {
        return run.timeline();
    }

    OpenRun getOpenRun() {
        return run;
    }

    TimelinePane getTimelinePane() {
        return pane;
    }

    DetailsPane getDetailsPane() {
        return details;
    }
}
