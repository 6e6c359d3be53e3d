package sightline.ui;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import sightline.analysis.scope.Scope;
import sightline.exchange.EventFormat;
import sightline.export.OutputFormat;
import sightline.model.EventKind;
import sightline.report.Report;
import sightline.report.registry.DefaultReports;
import sightline.report.registry.ReportRegistry;
import sightline.ui.model.Action;
import sightline.ui.model.RunModel;
import sightline.ui.overview.OverviewPanel;
import sightline.ui.panel.Panel;
import sightline.ui.panel.TableExporter;
import sightline.ui.report.EventsPanel;
import sightline.ui.report.ReportPanel;
import sightline.ui.report.SqlPanel;
import sightline.ui.report.TablePanel;
import sightline.ui.scope.ScopeBar;
import sightline.ui.shell.WindowContext;
import sightline.ui.source.SourcePanel;
import sightline.ui.widget.TabStrip;
import sightline.ui.widget.Widgets;

/**
 * The tabs under the timeline, and their scope. The selected panel is refreshed at once, and the others when selected.
 */
final class PanelTabs extends BorderPane {

    private final RunModel model;
    private final TableExporter export;
    private final TabStrip<Panel> tabs = Widgets.withId("panels", new TabStrip<>(Panel::getTitle, Optional.empty()));
    private final Set<Panel> upToDate = new HashSet<>();
    private final List<Action> exports =
            TableExporter.createActions(this::exportSelected, this::exportView, this::exportAll);
    private final ScopeBar scopeBar;

    /** {@code inputs} are the files that no export may overwrite. */
    PanelTabs(RunModel model, WindowContext context, List<Path> inputs, Optional<Path> sourceDirectory) {
        this.model = model;
        export =
                new TableExporter(context, model.getTaskRunner(), model.getRun().getName(), inputs);
        scopeBar = new ScopeBar(model, context.dialogs());
        tabs.addItem(new OverviewPanel(model, context, this::showReport));
        ReportPanel.createPanels(model, exports, context.dark()).forEach(tabs::addItem);
        if (SourcePanel.hasSourceLines(model)) {
            SourcePanel source = new SourcePanel(model, context, sourceDirectory);
            tabs.addItem(source);
            model.getSourceRequests().addListener(site -> {
                source.navigateTo(site);
                tabs.selectItem(source);
            });
        }
        if (model.getRun().getRowCount(EventKind.ALL) > 0) {
            addEventPanels(context);
        }
        setTop(Widgets.withStyle(new HBox(Widgets.fillParent(Widgets.preventShrink(tabs)), scopeBar), "panel-row"));
        setMinSize(0, 0);
        tabs.selectedProperty().addListener(_ -> showSelectedPanel());
        model.scopeProperty().addListener((_, _, _) -> {
            upToDate.clear();
            showSelectedPanel();
        });
        showSelectedPanel();
    }

    private void addEventPanels(WindowContext context) {
        EventsPanel events = new EventsPanel(model, exports);
        tabs.addItem(events);
        tabs.addItem(new SqlPanel(model, exports, context.settings()));
        model.getEventListRequests().addListener(request -> {
            events.setRequest(request);
            upToDate.remove(events);
            tabs.selectItem(events);
            showSelectedPanel();
        });
    }

    private void showReport(Report report) {
        for (Panel panel : tabs.getItems()) {
            if (panel instanceof ReportPanel reports && reports.selectReport(report)) {
                tabs.selectItem(panel);
            }
        }
    }

    private void showSelectedPanel() {
        tabs.selectedProperty().get().ifPresent(panel -> {
            setCenter(panel.getContent());
            // By default, JavaFX would move the focus of a removed panel to the search field.
            Node owner = getScene() == null ? null : getScene().getFocusOwner();
            if (owner != null && owner.getScene() == null) {
                panel.focus();
            }
            if (upToDate.add(panel)) {
                panel.refresh();
            }
        });
    }

    List<Action.Group> createActions() {

        List<Action> table = List.of(
                Action.createAction(
                        "Next report",
                        "Shortcut+J",
                        () -> applyToPanel(ReportPanel.class, panel -> panel.selectAdjacentReport(1))),
                Action.createAction(
                        "Previous report",
                        "Shortcut+Shift+J",
                        () -> applyToPanel(ReportPanel.class, panel -> panel.selectAdjacentReport(-1))),
                Action.createAction(
                        "By rank", "Shortcut+B", () -> applyToPanel(ReportPanel.class, ReportPanel::toggleByRank)),
                Action.createAction(
                        "Filter rows",
                        "Shortcut+L",
                        () -> applyToPanel(
                                TablePanel.class,
                                panel -> panel.getViewer().getFilterField().requestFocus())),
                Action.createAction(
                        "Show the row on the timeline",
                        () -> applyToPanel(TablePanel.class, TablePanel::showRowOnTimeline)),
                Action.createAction(
                        "Show the row's events",
                        "Shortcut+Shift+I",
                        () -> applyToPanel(TablePanel.class, TablePanel::showRowEvents)),
                Action.createAction(
                        "Show the row in the source",
                        "Shortcut+I",
                        () -> applyToPanel(TablePanel.class, TablePanel::showRowInSource)),
                Action.createAction(
                        "Copy rows",
                        "Shortcut+C",
                        () -> applyToPanel(
                                TablePanel.class, panel -> panel.getViewer().copyRows())));
        return List.of(
                new Action.Group("File", "Files", exports),
                new Action.Group(
                        "File",
                        "Files",
                        List.of(
                                Action.createAction(
                                        "Export events as Parquet…",
                                        () -> export.exportEvents(model, EventFormat.PARQUET)),
                                Action.createAction(
                                        "Export events for Perfetto…",
                                        () -> export.exportEvents(model, EventFormat.TRACE_EVENT)))),
                new Action.Group("View", "Tabs", tabs.createSelectActions()),
                new Action.Group("Table", "Tables", table),
                scopeBar.createActions());
    }

    /** Uses the selected panel if it has {@code type}, or else selects the first that has. */
    private <P extends Panel> void applyToPanel(Class<P> type, Consumer<P> action) {
        Stream.concat(tabs.selectedProperty().get().stream(), tabs.getItems().stream())
                .filter(type::isInstance)
                .findFirst()
                .ifPresent(panel -> {
                    tabs.selectItem(panel);
                    action.accept(type.cast(panel));
                });
    }

    private void exportView(OutputFormat format) {
        tabs.selectedProperty()
                .get()
                .ifPresent(panel ->
                        export.exportToFile(panel.createExportJob().selectRows(panel.getRowSelection()), format));
    }

    private void exportSelected(OutputFormat format) {
        tabs.selectedProperty().get().ifPresent(panel -> export.exportToFile(panel.createExportJob(), format));
    }

    private void exportAll(OutputFormat format) {
        Scope scope = model.scopeProperty().get();
        export.exportToDirectory(
                progress -> DefaultReports.runNonEmptyReports(
                        model.getCache(), scope, ReportRegistry.getAllReports(), progress),
                format);
    }
}
