package sightline.ui.scope;

import java.util.Arrays;
import java.util.stream.Stream;
import javafx.scene.layout.VBox;
import sightline.analysis.scope.Scope;
import sightline.model.NvtxRange;
import sightline.report.ReportRunner;
import sightline.report.nvtx.NvtxTimeReports;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.ui.model.RunModel;
import sightline.ui.shell.Dialogs;
import sightline.ui.table.TableViewer;
import sightline.ui.widget.Widgets;
import sightline.util.BadInputException;
import sightline.util.Progress;

/** Prompts for the NVTX range of the scope. */
final class NvtxChooser {
    private static final double LIST_HEIGHT = 260;

    private NvtxChooser() {}

    static void showPrompt(RunModel model, Dialogs dialogs) {
        TableViewer names = new TableViewer(model.getTaskRunner());
        names.setPrefHeight(LIST_HEIGHT);
        names.showMessage("Listing the names…");
        names.getActivationSignal().addListener(_ -> dialogs.acceptDialog());
        Scope scope = model.scopeProperty().get();
        model.getTaskRunner().startTask(names, progress -> computeRangeTable(model, scope, progress), names::showTable);
        VBox body = new VBox(
                8,
                Widgets.createParagraph(
                        "Tables count what happens inside these ranges, and the GPU work launched there."),
                names.getFilterField(),
                Widgets.withStyle(names, "framed"));
        dialogs.showPrompt("Limit the tables to an NVTX range", body, "Apply", () -> {
            Row row = names.getSelectedRow()
                    .or(() -> names.getVisibleRows().stream().findFirst())
                    .orElseThrow(() -> new BadInputException("No range has such a name."));
            model.scopeProperty()
                    .set(model.scopeProperty()
                            .get()
                            .withNvtx(row.findKey(NvtxRange.class).orElseThrow().name()));
        });
    }

    private static Table computeRangeTable(RunModel model, Scope scope, Progress progress) {
        Table ranges = ReportRunner.runReport(model.getCache(), scope.withNvtx(""), NvtxTimeReports.ALL, progress);
        int[] retained = Stream.of(Role.NAME, Role.TOTAL, Role.COUNT)
                .flatMapToInt(ranges::findColumns)
                .toArray();
        return new Table(
                Arrays.stream(retained).mapToObj(ranges.columns()::get).toList(),
                Table.createLazyRows(
                        ranges.rows().size(), index -> ranges.rows().get(index).selectCells(retained)));
    }
}
