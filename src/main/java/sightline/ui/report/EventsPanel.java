package sightline.ui.report;

import java.util.List;
import java.util.Optional;
import javafx.scene.Node;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import sightline.report.events.EventSubset;
import sightline.report.events.EventTraceReport;
import sightline.ui.model.Action;
import sightline.ui.model.RunModel;
import sightline.ui.panel.TableExporter;
import sightline.ui.widget.Widgets;

/** Lists all events in scope, or those of a timeline row or a summary row. */
public final class EventsPanel extends TablePanel {
    private final HBox chips = Widgets.withStyle(new HBox(), "chips");
    private final VBox content;
    private EventSubset subset = EventSubset.ALL;

    public EventsPanel(RunModel model, List<Action> exports) {
        super(model, exports);
        viewer.getFilterField().setPromptText("Filter, such as  kind=kernel duration>1ms stream=14 name~halo");
        viewer.getFilterField().getStyleClass().add("wide");
        Widgets.setVisibleAndManaged(chips, false);
        content = new VBox(createToolbar(List.of(chips), List.of()), viewer);
    }

    /** The panel must be refreshed afterward. */
    public void setRequest(RunModel.EventListRequest request) {
        subset = request.subset();
        chips.getChildren()
                .setAll(Widgets.withId("event-subset", Widgets.createChip(subset.title(), "Show all events", () -> {
                    setRequest(new RunModel.EventListRequest(
                            EventSubset.ALL, viewer.getFilterField().getText()));
                    refresh();
                })));
        Widgets.setVisibleAndManaged(chips, !subset.equals(EventSubset.ALL));
        viewer.showMessage("");
        viewer.getFilterField().setText(request.filterText());
    }

    @Override
    public String getTitle() {
        return "Events";
    }

    @Override
    public Node getContent() {
        return content;
    }

    @Override
    public void refresh() {
        loadTable(Optional.of(EventTraceReport.REPORT), createExportJob().tables(), _ -> {});
    }

    @Override
    public TableExporter.Job createExportJob() {
        return TableExporter.Job.forReport(model, EventTraceReport.selectEvents(subset));
    }
}
