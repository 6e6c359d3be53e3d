package sightline.ui;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javafx.application.Platform;
import javafx.scene.input.Clipboard;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.VBox;
import org.junit.jupiter.api.Test;
import sightline.table.Column;
import sightline.table.Row;
import sightline.table.Table;
import sightline.ui.table.TableViewer;
import sightline.ui.widget.Widgets;

class LongTableTest extends WindowTestBase {
    private static final int ROWS = 1_000_000;

    private final AtomicInteger fxThreadReadCount = new AtomicInteger();

    private Row createRow(int index) {
        if (Platform.isFxApplicationThread()) {
            fxThreadReadCount.incrementAndGet();
        }
        return Row.fromCells(index % 1000 == 7 ? "rare" : "usual", (long) index);
    }

    @Test
    void fxThreadReadsOnlyVisibleRows() {
        launchWindow();
        interact(() -> {
            TableViewer viewer =
                    Widgets.fillParent(new TableViewer(window.getCurrentPage().getTaskRunner()));
            stage.getScene().setRoot(new VBox(viewer.getFilterField(), viewer));
            viewer.showTable(new Table(
                    List.of(Column.createName("Name"), Column.createCount("Number")),
                    Table.createLazyRows(ROWS, this::createRow)));
        });
        waitUntilIdle();
        assertThat(callOnFxThread(() -> lookup(".metrics-table .scroll-bar .thumb")
                        .query()
                        .getLayoutBounds()
                        .getHeight()))
                .as("the thumb can be grabbed")
                .isGreaterThan(16);

        clickNode(".metrics-table", "rare");
        pressKeys(KeyCode.SHIFT, KeyCode.END);
        pressKeys(KeyCode.END);
        assertThat(getVisibleRows()).last().isEqualTo(List.of("usual", "999,999"));

        pressKeys(KeyCode.SHORTCUT, KeyCode.A);
        pressKeys(KeyCode.SHORTCUT, KeyCode.C);
        assertThat(callOnFxThread(
                        () -> Clipboard.getSystemClipboard().getString().lines().count()))
                .isEqualTo(ROWS + 1);

        clickNode(".column-header", "Number");
        fillField(".filter", "rare");
        assertThat(getVisibleRows()).first().isEqualTo(List.of("rare", "999,007"));
        assertThat(fxThreadReadCount).hasValueLessThan(ROWS / 20);
    }
}
