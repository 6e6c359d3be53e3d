package sightline.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sightline.model.OpenAccKind;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.timeline.rows.TimelineRow;
import sightline.util.Progress;

class IncrementalTimelineTest {
    /** The row count of a large table is estimated from its maximum row id, so a few rows can stand for millions. */
    @Test
    void largeRunShowsItsSmallerKindsFirstOnlyWhileItIsNotIndexed(@TempDir Path directory) {
        Path small = new TraceBuilder()
                .addNvtx("step", 10, 900)
                .addNvtx("step", 1000, 1900)
                .addOpenAcc(OpenAccKind.UPDATE, "a.f90", 1, 100, 600)
                .addOpenAcc(OpenAccKind.UPDATE, "a.f90", 1, 1100, 1600)
                .writeTo(directory.resolve("small.sqlite"));
        Path large = TraceBuilder.editDatabase(
                small,
                directory.resolve("large.sqlite"),
                "UPDATE NVTX_EVENTS SET rowid = 1000000 WHERE rowid = 2",
                "UPDATE CUPTI_ACTIVITY_KIND_OPENACC_OTHER SET rowid = 5000000 WHERE rowid = 2",
                "CREATE TABLE padding AS SELECT zeroblob(6000000)");
        List<Timeline> previews = new ArrayList<>();
        Timeline whole = Timeline.buildIncrementally(Traces.openRun(large), new Progress(), previews::add);

        assertThat(previews)
                .singleElement()
                .extracting(IncrementalTimelineTest::getRowTitles)
                .isEqualTo(List.of("NVTX"));
        assertThat(getRowTitles(whole)).containsExactly("NVTX", "OpenACC");
        assertThat(getRowTitles(Timeline.buildIncrementally(Traces.openRun(large), new Progress(), previews::add)))
                .isEqualTo(getRowTitles(whole));
        assertThat(previews).hasSize(1);
    }

    private static List<String> getRowTitles(Timeline timeline) {
        return timeline.getEventRows().stream().map(TimelineRow::getTitle).toList();
    }
}
