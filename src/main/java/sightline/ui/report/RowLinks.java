package sightline.ui.report;

import java.util.Optional;
import java.util.function.Function;
import javafx.scene.Node;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.MenuItem;
import javafx.scene.control.Tooltip;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import sightline.analysis.calltree.CallLabel;
import sightline.analysis.correlation.EventOrigins;
import sightline.model.EventRef;
import sightline.model.NvtxRange;
import sightline.model.ProcessTimeRange;
import sightline.model.SourceLocation;
import sightline.report.Report;
import sightline.report.events.EventSubset;
import sightline.report.openacc.DirectiveReport;
import sightline.table.Row;
import sightline.ui.model.Action;
import sightline.ui.model.RunModel;
import sightline.ui.table.TableViewer;
import sightline.ui.widget.Widgets;
import sightline.util.Progress;
import sightline.util.TimeRange;

/** Links the rows of a report to the timeline, the source and the scope. */
final class RowLinks {
    private final RunModel model;
    private final TableViewer viewer;

    private final Hyperlink sourceLink = Widgets.withId("row-source", Widgets.createLink("", this::showSource));
    private final MenuItem sourceItem;
    private Optional<SourceLocation> location = Optional.empty();
    private Optional<Report> nextReport = Optional.empty();
    private Optional<Report> currentReport = Optional.empty();

    RowLinks(RunModel model, TableViewer viewer) {
        this.model = model;
        this.viewer = viewer;

        sourceLink.setGraphic(new FontIcon(Feather.CODE));
        sourceLink.setTooltip(new Tooltip("Show this row's line in the source"));
        viewer.getSelectionSignal().addListener(this::selectRow);
        viewer.getActivationSignal().addListener(this::navigateTo);
        viewer.getUpdateSignal().addListener(_ -> {
            currentReport = nextReport;
            model.getTaskRunner().cancelTask(this);
            setLocation(Optional.empty());
        });
        viewer.addContextAction(
                Action.createAction("Show on the timeline", this::showOnTimeline),
                row -> createHighlight(row).isPresent()
                        || row.findKey(TimeRange.class).isPresent()
                        || row.findKey(ProcessTimeRange.class).isPresent());
        viewer.addContextAction(
                Action.createAction("Show events", this::showEvents),
                row -> createHighlight(row).isPresent());
        sourceItem = viewer.addContextAction(
                Action.createAction("Show in the source", this::showSource), _ -> location.isPresent());
        viewer.addContextAction(
                Action.createAction("Limit the tables to this range", this::setScopeToRange),
                row -> row.findKey(NvtxRange.class).isPresent());
        setLocation(location);
    }

    /** Sets the report of the viewer's next table. Until that is shown, the rows belong to the previous report. */
    void setNextReport(Optional<Report> report) {
        nextReport = report;
    }

    /** Returns a link to the source line of the selected row, which is hidden if it has none. */
    Node getSourceLink() {
        return sourceLink;
    }

    void showOnTimeline() {
        viewer.getSelectedRow().ifPresent(this::navigateTo);
    }

    void showSource() {
        location.ifPresent(model.getSourceRequests()::emit);
    }

    void showEvents() {
        viewer.getSelectedRow()
                .flatMap(row -> row.findKey(SourceLocation.class)
                        .filter(_ -> currentReport.equals(Optional.of(DirectiveReport.BY_LINE)))
                        .map(RunModel.EventListRequest::fromLocation)
                        .or(() -> createHighlight(row)
                                .map(events -> new RunModel.EventListRequest(
                                        EventSubset.fromDescriptors(events.title(), events.matches()), ""))))
                .ifPresent(model.getEventListRequests()::emit);
    }

    private void selectRow(Row row) {
        Optional<RunModel.Highlight> events = createHighlight(row);
        row.findKey(EventRef.class)
                .ifPresentOrElse(
                        event -> model.selectionProperty().set(Optional.of(event)),
                        () -> events.ifPresent(_ -> model.highlightProperty().set(events)));
        setLocation(Optional.empty());
        model.getTaskRunner().startTask(this, createLocationTask(row, events), this::setLocation);
    }

    /** The task returns empty for a row with the events of several directives. */
    private Function<Progress, Optional<SourceLocation>> createLocationTask(
            Row row, Optional<RunModel.Highlight> events) {
        return progress -> row.findKey(EventRef.class)
                .map(EventOrigins::findSourceLocation)
                .orElseGet(() -> row.findKey(SourceLocation.class)
                        .or(() -> row.findKey(CallLabel.class)
                                .filter(label -> label.kind() == CallLabel.Kind.FUNCTION)
                                .flatMap(label -> EventOrigins.findFirstDirective(model.getProcesses(), label.name())))
                        .or(() -> events.flatMap(all ->
                                EventOrigins.findCommonLocation(model.getProcesses(), all.matches(), progress))));
    }

    private void setLocation(Optional<SourceLocation> found) {
        location = found;
        sourceLink.setText(location.map(SourceLocation::toString).orElse(""));
        Widgets.setVisibleAndManaged(sourceLink, location.isPresent());
        // The location can be found after the menu has opened.
        sourceItem.setVisible(location.isPresent());
    }

    private Optional<RunModel.Highlight> createHighlight(Row row) {
        return currentReport.flatMap(report -> model.createHighlight(report, viewer.getTable(), row));
    }

    private void navigateTo(Row row) {
        row.findKey(ProcessTimeRange.class).ifPresentOrElse(model::showTimeRange, () -> navigateToEvents(row));
    }

    private void navigateToEvents(Row row) {
        Optional<EventRef> event = row.findKey(EventRef.class)
                .or(() -> row.findKey(TimeRange.class)
                        .flatMap(range -> model.findEventsWithRange(range).findFirst()));
        event.ifPresent(model.getEventRequests()::emit);
        event.map(EventRef::getTimeRange)
                .or(() -> row.findKey(TimeRange.class))
                .ifPresentOrElse(
                        model.getTimeRequests()::emit,
                        () -> createHighlight(row).ifPresent(model::showLongestEvent));
    }

    private void setScopeToRange() {
        viewer.getSelectedRow()
                .flatMap(row -> row.findKey(NvtxRange.class))
                .ifPresent(range ->
                        model.scopeProperty().set(model.scopeProperty().get().withNvtx(range.name())));
    }
}
