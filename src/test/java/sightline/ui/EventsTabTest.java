package sightline.ui;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;
import sightline.testing.CliRun;
import sightline.testing.Traces;
import sightline.ui.settings.Settings;

class EventsTabTest extends WindowTestBase {
    private List<String> getVisibleColumn(int column) {
        return getVisibleRows().stream().map(row -> row.get(column)).toList();
    }

    @Test
    void filteredViewIsExportedAsTheCommandLinePrintsIt() {
        launchWindow(Traces.HEAT_NAIVE);
        clickNode("#panels", "Events");
        fillField(".filter", "kind=kernel duration>20us rank=0");
        assertThat(getVisibleColumn(1)).isNotEmpty().containsOnly("kernel");
        picker.setResult(directory.resolve("view.csv"));
        pressKeys(KeyCode.SHORTCUT, KeyCode.ALT, KeyCode.E);
        assertThat(directory.resolve("view.csv"))
                .hasContent(CliRun.execute(
                                "stats",
                                Traces.HEAT_NAIVE,
                                "-r",
                                "event_trace",
                                "-f",
                                "csv",
                                "--where",
                                "kind=kernel",
                                "--where",
                                "duration>20us",
                                "--where",
                                "rank=0")
                        .out());

        fillField(".filter", "length>1ms");
        assertThat(getTexts("#filter-error").getFirst()).contains("duration, thread");
    }

    @Test
    void summaryRowLeadsToItsEventsAndAnEventToTheTimeline() {
        launchWindow(Traces.HEAT_NAIVE);
        clickNode("#panels", "MPI");
        clickNode(".metrics-table", "MPI_Allreduce");
        pressKeys(KeyCode.SHORTCUT, KeyCode.SHIFT, KeyCode.I);
        assertThat(getTexts("#row-count")).containsExactly("160 rows");
        assertThat(getVisibleColumn(2)).containsOnly("MPI_Allreduce");

        clickNode(".metrics-table", "MPI_Allreduce");
        assertThat(getModel()
                        .selectionProperty()
                        .get()
                        .orElseThrow()
                        .getDescriptor()
                        .name())
                .isEqualTo("MPI_Allreduce");
        clickNode("#event-subset .icon-button");
        assertThat(getTexts("#row-count")).containsExactly("10,404 rows");
    }

    @Test
    void queryResultIsHighlightedAndRemembered() {
        launchWindow(Traces.HEAT_NAIVE);
        clickNode("#panels", "SQL");
        fillField("#sql", "from events where kind = 'kernel' order by duration_ns desc limit 7");
        pressKeys(KeyCode.SHORTCUT, KeyCode.ENTER);
        assertThat(getTexts("#row-count")).containsExactly("7 rows");
        assertThat(getTexts("#search-count").getFirst()).startsWith("7 events");

        interact(stage::close);
        assertThat(new Settings(getSettingsFile()).getTextHistory("queries"))
                .singleElement()
                .asString()
                .endsWith("limit 7");
    }
}
