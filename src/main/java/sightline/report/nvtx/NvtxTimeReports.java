package sightline.report.nvtx;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import sightline.model.Api;
import sightline.model.ColumnGroup;
import sightline.model.EventKind;
import sightline.model.NvtxRange;
import sightline.model.ProcessEvents;
import sightline.report.DurationAggregator;
import sightline.report.Report;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;

/** The nsys-compatible summaries of the durations of NVTX ranges. */
public final class NvtxTimeReports {
    private static final Column RANGE = Column.createName("Range");

    public static final Report ALL = new Report(
                    "nvtx_sum",
                    "NVTX ranges",
                    Api.NVTX,
                    Report.Kind.MAIN_SUMMARY,
                    Set.of(EventKind.NVTX),
                    _ -> new DurationAggregator(
                                    "Instances", Column.createText("Style").withRole(Role.QUALIFIER), RANGE)
                            .addScopedSource(
                                    ProcessEvents::getNvtxRanges,
                                    (scope, range) -> range.isRange()
                                            ? createKeyRow(range.style(), scope.normalizeDescriptor(range))
                                            : null),
                    Report.linkByName(NvtxRange.class))
            .withColumnGroup(ColumnGroup.TIMES);

    public static final Report PUSH_POP =
            createStyleReport("nvtx_pushpop_sum", "NVTX push/pop ranges", NvtxRange.Style.PUSH_POP);

    public static final Report START_END =
            createStyleReport("nvtx_startend_sum", "NVTX start/end ranges", NvtxRange.Style.START_END);

    private NvtxTimeReports() {}

    private static Report createStyleReport(String name, String title, NvtxRange.Style style) {
        return new Report(
                        name,
                        title,
                        Api.NVTX,
                        Report.Kind.SUMMARY,
                        Set.of(EventKind.NVTX),
                        _ -> new DurationAggregator("Instances", RANGE)
                                .addScopedSource(
                                        ProcessEvents::getNvtxRanges,
                                        (scope, range) -> range.style() == style
                                                ? createKeyRow(null, scope.normalizeDescriptor(range))
                                                : null),
                        Report.linkByName(NvtxRange.class))
                .withColumnGroup(ColumnGroup.TIMES);
    }

    private static Row createKeyRow(NvtxRange.@Nullable Style style, NvtxRange range) {
        return (style == null ? Row.fromCells(range.name()) : Row.fromCells(style.getTitle(), range.name()))
                .withKey(range);
    }
}
