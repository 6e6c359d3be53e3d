package sightline.ui;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import javafx.scene.control.Hyperlink;
import org.junit.jupiter.api.Test;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.OpenAccKind;
import sightline.report.registry.ReportRegistry;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.ui.timeline.TimelinePane;
import sightline.util.TimeRange;

class OverviewTest extends WindowTestBase {
    @Test
    void findingLinksToWorstCaseAndSourceLine() {
        launchWindow(Traces.HEAT_NAIVE);
        assertThat(getTexts("#breakdown"))
                .contains("Kernels")
                .anyMatch(text -> text.startsWith("Startup, not counted: 1.17 s"));
        assertThat(getTexts("#top-rows").subList(1, 3)).containsExactly("acc_enter_data@heat.c:24", "198.15 ms");
        assertThat(getTexts("#about-run")).anyMatch(text -> text.contains("H200"));

        clickNode("#breakdown", "Skip startup");
        assertThat(getTexts("#breakdown")).noneMatch(text -> text.startsWith("Startup"));
        assertThat(getTexts("#top-rows").stream().filter(text -> text.startsWith("MPI_Recv")))
                .hasSize(2)
                .doesNotHaveDuplicates();
        TimelinePane timeline = lookup(".timeline").query();
        double whole = callOnFxThread(() -> timeline.viewportProperty().get().spanNs());
        clickNode(".finding", "Worst case");
        assertThat(callOnFxThread(() -> timeline.viewportProperty().get().spanNs()))
                .isLessThan(whole / 10);

        clickNode(".finding", "heat.c:24");
        assertThat(getSelectedLine()).contains("|24|");
    }

    @Test
    void missingDataAndInvalidRecordsAreDiagnosed() {
        launchWindow(TraceBuilder.editDatabase(
                Path.of("src/test/resources/traces/heat-no-openacc-events.sqlite"),
                directory.resolve("odd.sqlite"),
                "UPDATE CUPTI_ACTIVITY_KIND_RUNTIME SET end = start - 1 WHERE rowid = 3"));

        assertThat(getTexts(".message"))
                .anyMatch(text -> text.contains("no OpenACC events, though they were requested"));
        assertThat(getTexts("#about-run"))
                .anyMatch(text -> text.endsWith(
                        DiagnosticCode.END_BEFORE_START.create(1, "CUDA calls").formatMessage()));
        assertThat(getTexts("#panels")).doesNotContain("OpenACC", "Source");
    }

    @Test
    void topRowsLinkToLongestEventAndTable() {
        launchWindow(new TraceBuilder()
                .addOpenAcc(OpenAccKind.UPDATE, "a.f90", 9, 100, 200)
                .addOpenAcc(OpenAccKind.UPDATE, "a.f90", 9, 300, 700)
                .writeTo(directory.resolve("run.sqlite")));
        clickNode("#top-rows", "acc_update@a.f90:9");
        assertThat(getModel().selectionProperty().get().orElseThrow().getTimeRange())
                .isEqualTo(new TimeRange(300, 700));

        clickNode("#top-rows", ReportRegistry.getReport("openacc_excl_sum").title());
        assertThat(getVisibleRows().getFirst()).startsWith("acc_update@a.f90:9", "100.0%", "500 ns", "2");
    }

    @Test
    void emptyRunShowsRecordingInstructions() {
        launchWindow(new TraceBuilder().writeTo(directory.resolve("empty.sqlite")));
        assertThat(getTexts("#panels")).containsExactly("Overview");
        assertThat(getTexts(".main"))
                .contains("This run has no events")
                .anyMatch(text -> text.contains("nsys profile -t"));
    }

    @Test
    void argumentsAppearOnlyAfterClick() {
        launchWindow(Traces.HEAT_NAIVE);
        assertThat(getTexts("#about-run")).contains("./late").noneMatch(text -> text.contains("naive 1024"));

        interact(lookup("#show-arguments").queryAs(Hyperlink.class)::fire);

        assertThat(getTexts("#about-run")).contains("./late ./heat naive 1024 1000 40");
    }

    @Test
    void longKernelNamesThatDifferLateStayDistinct() {
        String name = "launch<" + "View<double>, ".repeat(40) + "lambda %d" + ", Policy".repeat(20) + ">";
        launchWindow(new TraceBuilder()
                .addCall("cudaLaunchKernel", 0, 1)
                .addKernel(name.formatted(1), 10, 2000)
                .addCall("cudaLaunchKernel", 3000, 3001)
                .addKernel(name.formatted(2), 3010, 4000)
                .writeTo(directory.resolve("names.sqlite")));

        assertThat(getTexts("#top-rows"))
                .anyMatch(text -> text.contains("lambda 1"))
                .anyMatch(text -> text.contains("lambda 2"));
        clickNode("#panels", "CUDA");
        assertThat(getTexts(".metrics-table"))
                .anyMatch(text -> text.contains("lambda 1"))
                .anyMatch(text -> text.contains("lambda 2"));
    }
}
