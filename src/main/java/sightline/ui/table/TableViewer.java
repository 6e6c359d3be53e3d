package sightline.ui.table;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.collections.FXCollections;
import javafx.collections.ListChangeListener;
import javafx.scene.Node;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.Label;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SelectionMode;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseButton;
import javafx.scene.layout.VBox;
import javafx.stage.WindowEvent;
import org.controlsfx.control.CheckComboBox;
import org.kordamp.ikonli.feather.Feather;
import sightline.diagnostic.DiagnosticCode;
import sightline.table.PartitionedRows;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.RowFilter;
import sightline.table.RowHierarchy;
import sightline.table.RowSelection;
import sightline.table.SortOrder;
import sightline.table.Table;
import sightline.table.TreePath;
import sightline.ui.model.Action;
import sightline.ui.model.Signal;
import sightline.ui.model.TaskRunner;
import sightline.ui.widget.Widgets;
import sightline.util.BadInputException;
import sightline.util.Units;

/**
 * Shows a {@link Table} with its notes. The JavaFX thread reads only the visible rows; filtering and sorting run in the
 * background. The owner places the filter field, the row count and the column chooser in its toolbar.
 */
public final class TableViewer extends VBox {
    private static final double ROW_HEIGHT = 22;
    private static final double SCROLL_BAR_WIDTH_PX = 12;
    /** JavaFX reads each selected row on the UI thread, and keeps an object for it. */
    private static final int MAX_SELECTED_ROWS = 20_000;

    private final TaskRunner taskRunner;
    private final TableView<Row> view = Widgets.withStyle(new TableView<>(), "edge-to-edge", "metrics-table");
    private final TextField filter =
            Widgets.withStyle(Widgets.createSearchField(Feather.FILTER, "Filter rows"), "filter");
    private final CheckComboBox<ColumnView> columnChooser =
            Widgets.withId("columns", Widgets.preventShrink(new CheckComboBox<>()));
    private final Label placeholder = Widgets.createParagraph("", "explanation");
    private final Label filterError = Widgets.withId("filter-error", Widgets.createParagraph("", "problem", "notes"));
    private final NotesPane notes = new NotesPane();
    private final ReadOnlyStringWrapper rowCount = new ReadOnlyStringWrapper("");
    private final Signal<Row> selectionSignal = new Signal<>();
    private final Signal<Row> activationSignal = new Signal<>();
    private final Signal<Table> updateSignal = new Signal<>();

    private final TreeState tree = new TreeState(path -> showTreeRows(path, false));
    private Predicate<Row> isInsignificant = _ -> false;
    private List<ColumnView> columns = List.of();
    private Table pendingTable = new Table(List.of(), List.of());
    private Table table = pendingTable;
    private List<Row> rows = List.of();
    private Optional<SortOrder> sort = Optional.empty();
    private boolean updating;

    public TableViewer(TaskRunner taskRunner) {
        this.taskRunner = taskRunner;
        view.setFixedCellSize(ROW_HEIGHT);
        view.setPlaceholder(placeholder);

        view.getSelectionModel().selectedItemProperty().addListener((_, _, row) -> {
            if (row != null && !updating) {
                selectionSignal.emit(row);
            }
        });
        view.setSortPolicy(_ -> sortAsClicked());
        view.setRowFactory(_ -> createRow());
        view.addEventFilter(KeyEvent.KEY_PRESSED, this::onKey);
        view.widthProperty().addListener(_ -> fitColumns());
        view.setContextMenu(new ContextMenu(Widgets.createMenuItem("Copy", this::copyRows)));
        columnChooser.setTitle("Columns");
        columnChooser.getCheckModel().getCheckedItems().addListener((ListChangeListener<ColumnView>) _ -> {
            columns.forEach(column -> column.getView()
                    .setVisible(columnChooser.getCheckModel().getCheckedItems().contains(column)));
            fitColumns();
        });
        filter.textProperty().addListener(_ -> updateRows());
        filter.setTooltip(new Tooltip("Words, or comparisons such as duration>1ms, stream=14 and name~halo"));
        showFilterError("");
        getChildren().addAll(filterError, Widgets.fillParent(view), notes);
    }

    /** Sets the rows whose {@link Role#CHANGE} is insignificant. Their bars are gray. */
    public void setDivergingBars(Predicate<Row> isInsignificant) {
        this.isInsignificant = isInsignificant;
    }

    /** Keeps the sort order, the widths and the hidden columns if the columns are unchanged. */
    public void showTable(Table next) {
        if (!next.columns().equals(pendingTable.columns())) {
            sort = Optional.empty();
        }
        pendingTable = next;
        updateRows();
    }

    /** Shows {@code message} instead of a table. */
    public void showMessage(String message) {
        showTable(createMessageTable(message));
    }

    /** Returns an empty table that is displayed as {@code message}. */
    public static Table createMessageTable(String message) {
        return new Table(List.of(), List.of()).withDiagnostic(DiagnosticCode.TEXT.create(message));
    }

    /** Returns the displayed table, unfiltered. */
    public Table getTable() {
        return table;
    }

    /** Returns the rows that pass the filter, in display order. */
    public List<Row> getVisibleRows() {
        return rows;
    }

    /** Returns the nodes that pass the filter, with their ancestors, if the table is a tree. */
    public Optional<RowHierarchy> findHierarchy() {
        return tree.getHierarchy();
    }

    /** Expands the tree to a node, selects it and scrolls to it. */
    public void selectNode(TreePath path) {
        tree.expandAncestors(path);
        showTreeRows(path, true);
    }

    private void showTreeRows(TreePath selected, boolean scrolls) {
        updating = true;
        List<TableColumn<Row, ?>> sortOrder = List.copyOf(view.getSortOrder());
        rows = tree.listRows().orElse(rows);
        view.setItems(new ImmutableRowList(rows));
        view.getSortOrder().setAll(sortOrder);
        updating = false;
        view.refresh();
        IntStream.range(0, rows.size())
                .filter(index -> RowHierarchy.getPath(rows.get(index)).equals(selected))
                .findFirst()
                .ifPresent(index -> {
                    view.getSelectionModel().clearAndSelect(index);
                    if (scrolls) {
                        view.scrollTo(Math.max(0, index - 2));
                    }
                });
    }

    public Optional<Row> getSelectedRow() {
        return Optional.ofNullable(view.getSelectionModel().getSelectedItem());
    }

    /** Fires when the user selects a row. */
    public Signal<Row> getSelectionSignal() {
        return selectionSignal;
    }

    /** Fires on a double click or Enter on a row. */
    public Signal<Row> getActivationSignal() {
        return activationSignal;
    }

    /** Fires when new rows are displayed. */
    public Signal<Table> getUpdateSignal() {
        return updateSignal;
    }

    public void focusRows() {
        view.requestFocus();
    }

    public TextField getFilterField() {
        return filter;
    }

    public Node getColumnChooser() {
        return columnChooser;
    }

    /** Text such as {@code 12 of 1,204 rows}. */
    public ReadOnlyStringProperty rowCountProperty() {
        return rowCount.getReadOnlyProperty();
    }

    /** Adds a context menu item that is visible for the rows that pass {@code applies}. */
    public MenuItem addContextAction(Action action, Predicate<Row> applies) {
        MenuItem item = Widgets.createMenuItem(action);
        view.getContextMenu().getItems().add(item);
        view.getContextMenu()
                .addEventHandler(
                        WindowEvent.WINDOW_SHOWING,
                        _ -> item.setVisible(getSelectedRow().filter(applies).isPresent()));
        return item;
    }

    /** Copies the selected rows to the clipboard, or all visible rows if none is selected. */
    public void copyRows() {
        int[] selected = view.getSelectionModel().getSelectedIndices().stream()
                .mapToInt(Integer::intValue)
                .toArray();
        List<Row> all = rows;
        List<Row> copied =
                selected.length == 0 ? all : Table.createLazyRows(selected.length, index -> all.get(selected[index]));
        List<ColumnView> visible = getVisibleColumns();
        taskRunner.startTask(
                view, progress -> ClipboardText.formatRows(visible, copied, progress), Widgets::copyToClipboard);
    }

    private void updateRows() {
        Table next = pendingTable;
        RowSelection selection = next.isEmpty() ? RowSelection.ALL : getRowSelection();
        Widgets.setStale(view, next.rows() instanceof PartitionedRows);
        taskRunner.startTask(
                this,
                progress -> PreparedTable.prepareTable(next, selection, progress),
                this::showPreparedTable,
                failure -> {
                    showPreparedTable(PreparedTable.createWithoutRows(next));
                    showFilterError(BadInputException.formatMessage(failure));
                });
    }

    public RowSelection getRowSelection() {
        return new RowSelection(RowFilter.parseFilters(filter.getText()), sort);
    }

    private void showFilterError(String message) {
        filterError.setText(message);
        Widgets.setVisibleAndManaged(filterError, !message.isEmpty());
    }

    private void showPreparedTable(PreparedTable prepared) {
        showFilterError("");
        Widgets.setStale(view, false);
        updating = true;
        // Setting the items clears the view's sort order.
        List<TableColumn<Row, ?>> sortOrder = sort.isPresent() ? List.copyOf(view.getSortOrder()) : List.of();
        view.getSelectionModel().clearSelection();
        view.setItems(FXCollections.emptyObservableList());
        if (!prepared.table().columns().equals(table.columns())) {
            createColumns(prepared);
        }
        table = prepared.table();
        tree.setHierarchy(prepared.hierarchy(), !filter.getText().isBlank());
        rows = tree.listRows().orElse(prepared.rows());
        view.getSelectionModel()
                .setSelectionMode(rows.size() > MAX_SELECTED_ROWS ? SelectionMode.SINGLE : SelectionMode.MULTIPLE);
        for (ColumnView column : columns) {
            column.measureSample(prepared.sample());
            column.setBarScale(prepared.barScales().getOrDefault(column.getColumn(), 0.0));
        }
        view.setItems(new ImmutableRowList(rows));
        view.getSortOrder().setAll(sortOrder);
        view.scrollTo(0);
        updating = false;
        fitColumns();
        updateLabels(prepared.rows().size());
        updateSignal.emit(table);
    }

    private void updateLabels(int matchCount) {
        int all = table.rows().size();
        rowCount.set((matchCount == all ? "" : Units.formatCount(matchCount) + " of ") + Units.formatCount(all, "row"));
        notes.showNotes(table.isEmpty() ? List.of() : table.formatNotes());
        if (!table.isEmpty()) {
            placeholder.setText("No row matches the filter.");
        } else {
            placeholder.setText(
                    table.formatNotes().isEmpty() ? "No rows in this scope." : String.join("\n", table.formatNotes()));
        }
    }

    /** Moves the name column to the front, since a table can be wider than the window. */
    private void createColumns(PreparedTable prepared) {
        Table next = prepared.table();
        boolean nameLast = next.findColumn(Role.NAME).orElse(0) > 2;
        columns = IntStream.range(0, next.columns().size())
                .mapToObj(index -> new ColumnView(
                        next.columns().get(index),
                        index,
                        prepared.barScales().containsKey(next.columns().get(index)),
                        isInsignificant,
                        tree))
                .sorted(Comparator.comparing(
                        visible -> !(nameLast && visible.getColumn().role() == Role.NAME)))
                .toList();
        view.getColumns().setAll(columns.stream().map(ColumnView::getView).toList());
        columnChooser.getCheckModel().clearChecks();
        columnChooser.getItems().setAll(columns);
        columnChooser.getCheckModel().checkAll();
    }

    private List<ColumnView> getVisibleColumns() {
        return columns.stream()
                .filter(column -> column.getView().isVisible())
                .sorted(Comparator.comparingInt(column -> view.getColumns().indexOf(column.getView())))
                .toList();
    }

    private void fitColumns() {
        ColumnWidths.fitColumns(getVisibleColumns(), view.getWidth() - SCROLL_BAR_WIDTH_PX);
    }

    /** JavaFX sorts ascending on the first click. Metric columns invert that. */
    private boolean sortAsClicked() {
        if (!updating && pendingTable.columns().equals(table.columns())) {
            sort = columns.stream()
                    .filter(column -> view.getSortOrder().indexOf(column.getView()) == 0)
                    .findFirst()
                    .map(column -> new SortOrder(
                            column.getColumn().name(),
                            Optional.of(column.sortsDescendingFirst()
                                    == (column.getView().getSortType() == TableColumn.SortType.ASCENDING))));
            updateRows();
        }
        return true;
    }

    private TableRow<Row> createRow() {
        TableRow<Row> row = new TableRow<>();
        row.setOnMouseClicked(click -> {
            if (click.getClickCount() == 2 && click.getButton() == MouseButton.PRIMARY && !row.isEmpty()) {
                activationSignal.emit(row.getItem());
            }
        });
        return row;
    }

    private void onKey(KeyEvent key) {
        if (key.getCode() == KeyCode.ENTER) {
            getSelectedRow().ifPresent(activationSignal::emit);
            key.consume();
        } else if ((key.getCode() == KeyCode.LEFT || key.getCode() == KeyCode.RIGHT)
                && !key.isAltDown()
                && tree.getHierarchy().isPresent()) {
            getSelectedRow()
                    .ifPresent(row -> tree.setExpanded(RowHierarchy.getPath(row), key.getCode() == KeyCode.RIGHT));
            key.consume();
        } else if (key.getCode() == KeyCode.C && key.isShortcutDown()) {
            copyRows();
            key.consume();
        } else if (key.getCode() == KeyCode.A && key.isShortcutDown() && rows.size() > MAX_SELECTED_ROWS) {
            // With no row selected, all are copied.
            view.getSelectionModel().clearSelection();
        }
    }
}
