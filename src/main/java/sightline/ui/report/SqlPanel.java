package sightline.ui.report;

import java.util.List;
import java.util.Optional;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.MenuButton;
import javafx.scene.control.SplitPane;
import javafx.scene.control.TextArea;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import sightline.analysis.scope.Scope;
import sightline.query.QueryExample;
import sightline.query.QueryRunner;
import sightline.query.ResultRanges;
import sightline.table.Table;
import sightline.ui.model.Action;
import sightline.ui.model.RunModel;
import sightline.ui.panel.TableExporter;
import sightline.ui.settings.Settings;
import sightline.ui.shell.WindowLayout;
import sightline.ui.widget.Widgets;

/** A query editor with its history and examples, beside the result. */
public final class SqlPanel extends TablePanel {
    private static final String HISTORY_KEY = "queries";
    private static final int MAX_HISTORY_ENTRIES = 30;
    private static final int MAX_TITLE_LENGTH = 90;
    private static final KeyCombination RUN_SHORTCUT = KeyCombination.valueOf("Shortcut+Enter");

    private final Settings settings;
    private final TextArea editor =
            Widgets.withId("sql", Widgets.fillParent(Widgets.withStyle(new TextArea(), "sql-editor")));
    private final MenuButton history =
            Widgets.withId("sql-history", Widgets.withStyle(new MenuButton("History"), "flat"));
    private final SplitPane content;
    private String sql = "";

    public SqlPanel(RunModel model, List<Action> exports, Settings settings) {
        super(model, exports);
        this.settings = settings;
        List<QueryExample> examples = QueryExample.readExamples();
        editor.setWrapText(true);
        editor.setText(examples.getFirst().sql());

        MenuButton exampleMenu = Widgets.withId("sql-examples", Widgets.withStyle(new MenuButton("Examples"), "flat"));
        examples.forEach(example ->
                exampleMenu.getItems().add(Widgets.createMenuItem(example.title(), () -> runQuery(example.sql()))));
        exampleMenu.getItems().add(Widgets.createMenuItem("All tables", () -> runQuery("SHOW TABLES")));
        Button run = Widgets.withId("sql-run", Widgets.createButton("Run", () -> runQuery(editor.getText()), "accent"));
        run.setTooltip(new Tooltip(RUN_SHORTCUT.getDisplayText()));
        VBox left = new VBox(Widgets.withStyle(new HBox(run, exampleMenu, history), "toolbar"), editor);
        VBox right = new VBox(createToolbar(List.of(), List.of()), viewer);
        left.setMinSize(0, 0);
        right.setMinSize(0, 0);
        content = WindowLayout.createSplitPane(settings, "sql-split", 0.38, Orientation.HORIZONTAL, left, right);
        content.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (RUN_SHORTCUT.match(key)) {
                runQuery(editor.getText());
                key.consume();
            }
        });
        updateHistoryMenu();
    }

    private void updateHistoryMenu() {
        history.getItems()
                .setAll(settings.getTextHistory(HISTORY_KEY).stream()
                        .map(query -> {
                            String line = query.strip().replaceAll("\\s+", " ");
                            return Widgets.createMenuItem(
                                    line.length() > MAX_TITLE_LENGTH ? line.substring(0, MAX_TITLE_LENGTH) + "…" : line,
                                    () -> runQuery(query));
                        })
                        .toList());
        history.setDisable(history.getItems().isEmpty());
    }

    private void runQuery(String query) {
        if (!editor.getText().equals(query)) {
            editor.setText(query);
        }
        sql = query;
        if (!query.isBlank()) {
            settings.addToTextHistory(HISTORY_KEY, query, MAX_HISTORY_ENTRIES);
        }
        updateHistoryMenu();
        viewer.getFilterField().clear();
        refresh();
    }

    @Override
    public String getTitle() {
        return "SQL";
    }

    @Override
    public Node getContent() {
        return content;
    }

    @Override
    public void focus() {
        // A split pane adds its items to the scene only when its skin is created.
        content.applyCss();
        editor.requestFocus();
    }

    @Override
    public void refresh() {
        model.getTaskRunner().cancelTask(editor);
        if (sql.isEmpty()) {
            viewer.showMessage(
                    "The table events has the columns of the Events tab, in snake case, and every report is a table too. "
                            + RUN_SHORTCUT.getDisplayText() + " runs the query.");
            return;
        }
        loadTable(Optional.empty(), createExportJob().tables(), this::highlightResult);
    }

    private void highlightResult(Table result) {
        ResultRanges.findRanges(result)
                .ifPresentOrElse(
                        ranges -> model.getTaskRunner()
                                .startTask(
                                        editor,
                                        progress -> ranges.createEventFilter(
                                                range -> model.findEventsWithRange(range)
                                                        .findAny()
                                                        .isPresent(),
                                                progress),
                                        filter -> model.highlightProperty()
                                                .set(Optional.of(new RunModel.Highlight(
                                                        "The query's result", _ -> true, Optional.of(filter))))),
                        () -> model.highlightProperty().set(Optional.empty()));
    }

    @Override
    public TableExporter.Job createExportJob() {
        Scope scope = model.scopeProperty().get();
        String query = sql;
        return new TableExporter.Job("query", progress -> {
            Table result = QueryRunner.runQuery(model.getCache(), scope, query, progress);
            return List.of(
                    ResultRanges.findRanges(result).map(ResultRanges::addKeys).orElse(result));
        });
    }
}
