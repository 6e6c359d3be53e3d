package sightline.ui.panel;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.scene.control.SplitMenuButton;
import sightline.analysis.scope.Scope;
import sightline.exchange.EventFormat;
import sightline.export.OutputFormat;
import sightline.export.OutputLimits;
import sightline.report.Report;
import sightline.report.ReportRunner;
import sightline.table.RowSelection;
import sightline.table.Table;
import sightline.ui.model.Action;
import sightline.ui.model.RunModel;
import sightline.ui.model.TaskRunner;
import sightline.ui.shell.WindowContext;
import sightline.ui.widget.Widgets;
import sightline.util.BadInputException;
import sightline.util.Progress;
import sightline.util.Units;

/** Writes tables to files in the background, with the same bytes as the command line. */
public final class TableExporter {
    private final WindowContext context;
    private final TaskRunner taskRunner;
    private final String runName;
    private final List<Path> inputs;

    /**
     * {@code name} is part of the file name. The tables are recomputed, so that they are never those of a previous
     * scope.
     */
    public record Job(String name, Function<Progress, List<Table>> tables) {
        public static Job forReport(RunModel model, Report report) {
            Scope scope = model.scopeProperty().get();
            return new Job(
                    report.name(),
                    progress -> ReportRunner.runReports(model.getCache(), scope, List.of(report), progress));
        }

        /** Returns a job for the selected rows of the last table. */
        public Job selectRows(RowSelection selection) {
            return new Job(
                    name,
                    progress ->
                            List.of(selection.selectRows(tables.apply(progress).getLast(), progress)));
        }
    }

    private interface Saver {
        void saveTables(List<Table> tables) throws IOException;
    }

    public TableExporter(WindowContext context, TaskRunner taskRunner, String runName, List<Path> inputs) {
        this.context = context;
        this.taskRunner = taskRunner;
        this.runName = runName;
        this.inputs = inputs;
    }

    /** Creates the actions that export the selected table, its filtered view, and all tables. The CSV ones have shortcuts. */
    public static List<Action> createActions(
            Consumer<OutputFormat> exportSelected,
            Consumer<OutputFormat> exportView,
            Consumer<OutputFormat> exportAll) {
        return List.of(
                Action.createAction(
                        "Export table as CSV…", "Shortcut+E", () -> exportSelected.accept(OutputFormat.CSV)),
                Action.createAction("Export table as JSON…", () -> exportSelected.accept(OutputFormat.JSON)),
                Action.createAction("Export table as Markdown…", () -> exportSelected.accept(OutputFormat.MD)),
                Action.createAction(
                        "Export filtered view as CSV…", "Shortcut+Alt+E", () -> exportView.accept(OutputFormat.CSV)),
                Action.createAction("Export filtered view as JSON…", () -> exportView.accept(OutputFormat.JSON)),
                Action.createAction("Export filtered view as Markdown…", () -> exportView.accept(OutputFormat.MD)),
                Action.createAction(
                        "Export all tables as CSV…", "Shortcut+Shift+E", () -> exportAll.accept(OutputFormat.CSV)),
                Action.createAction("Export all tables as JSON…", () -> exportAll.accept(OutputFormat.JSON)),
                Action.createAction("Export all tables as Markdown…", () -> exportAll.accept(OutputFormat.MD)));
    }

    /** The first of {@code exports} is the button's action, and the others are in its menu. */
    public static SplitMenuButton createButton(List<Action> exports) {
        SplitMenuButton button = Widgets.withId("export", Widgets.preventShrink(new SplitMenuButton()));
        button.setText("Export CSV");
        button.setOnAction(_ -> exports.getFirst().handler().run());
        exports.stream().skip(1).map(Widgets::createMenuItem).forEach(button.getItems()::add);
        return button;
    }

    public void exportToFile(Job job, OutputFormat format) {
        context.files()
                .chooseSaveFile("Export " + job.name(), runName + "_" + job.name() + "." + format.getExtension())
                .ifPresent(file -> startExport(
                        job.tables(), file, tables -> format.saveFile(tables, OutputLimits.NONE, file, inputs)));
    }

    /** Writes each table to a file of its name. */
    public void exportToDirectory(Function<Progress, List<Table>> work, OutputFormat format) {
        context.files()
                .chooseDirectory("Export all tables into a directory")
                .ifPresent(directory -> startExport(
                        work,
                        directory,
                        tables -> format.saveToDirectory(tables, OutputLimits.NONE, directory, inputs)));
    }

    /** Writes the events in scope for other tools. */
    public void exportEvents(RunModel model, EventFormat format) {
        Scope scope = model.scopeProperty().get();
        context.files()
                .chooseSaveFile("Export the events", runName + (format == EventFormat.PARQUET ? "_events" : ".json"))
                .ifPresent(target -> startExport(progress -> {
                    format.exportEvents(model.getCache(), scope, target, progress);
                    return "Exported the events to " + target;
                }));
    }

    private void startExport(Function<Progress, List<Table>> work, Path target, Saver saver) {
        startExport(progress -> saveTables(makeCancelable(work.apply(progress), progress), target, saver));
    }

    /** {@code work} returns the confirmation. */
    private void startExport(Function<Progress, String> work) {
        context.messages().emit("Exporting…");
        // Each export has its own owner, so that a second one does not cancel the first.
        taskRunner.startTask(new Object(), work, context.messages()::emit, failure -> {
            context.messages().emit("");
            context.dialogs().showError("Cannot export", failure);
        });
    }

    /** Checks for cancellation on each row, since writing millions of rows takes longer than computing them. */
    private static List<Table> makeCancelable(List<Table> tables, Progress progress) {
        return tables.stream()
                .map(table -> table.withRows(Table.createLazyRows(table.rows().size(), index -> {
                    progress.checkCanceled();
                    return table.rows().get(index);
                })))
                .toList();
    }

    private static String saveTables(List<Table> tables, Path target, Saver saver) {
        try {
            saver.saveTables(tables);
            return "Exported " + Units.formatCount(tables.size(), "table") + " to " + target;
        } catch (IOException failure) {
            throw BadInputException.createWriteError(target, failure);
        }
    }
}
