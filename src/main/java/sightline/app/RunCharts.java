package sightline.app;

import java.util.List;
import java.util.OptionalDouble;
import java.util.TreeMap;
import sightline.chart.BarChart;
import sightline.chart.BarChart.Bar;
import sightline.chart.BarChart.Segment;
import sightline.compare.Comparison;
import sightline.compare.profile.RunProfile;
import sightline.compare.trend.Trend;
import sightline.compare.trend.TrendRun;
import sightline.explain.TraceBreakdown;
import sightline.explain.facts.FindingFormatter;
import sightline.model.EventCategory;
import sightline.util.Units;

/** Creates the bar charts of breakdowns, comparisons and trends, which the GUI and the HTML pages share. */
public final class RunCharts {
    private RunCharts() {}

    public static BarChart createBreakdownChart(TraceBreakdown breakdown) {
        return new BarChart(
                breakdown.buildTable().title(),
                breakdown.slices().stream()
                        .map(slice -> new Bar(
                                slice.category().getTitle(),
                                List.of(new Segment(
                                        "", slice.category().getEventCategory(), (double) slice.durationNs())),
                                Units.formatDuration(slice.durationNs()) + "  ·  "
                                        + FindingFormatter.formatPercent(slice.durationNs(), breakdown.getTotalNs()),
                                OptionalDouble.empty()))
                        .toList());
    }

    public static BarChart createComparisonChart(Comparison comparison) {
        return new BarChart(
                "Where the time of the mean rank goes",
                List.of(
                        createTimeBar("Before", comparison.getBefore()),
                        createTimeBar("After", comparison.getAfter())));
    }

    /** Returns the times by category, and the speed-ups. Both have one bar for each run. */
    public static List<BarChart> createTrendCharts(Trend trend) {
        return List.of(
                new BarChart(
                        FindingFormatter.capitalizeText(trend.describeHeadlineMetric()),
                        trend.getRuns().stream()
                                .map(run -> createTimeBar(run.name(), run.profile()))
                                .toList()),
                new BarChart(
                        "Speed-up over " + trend.getReferenceName()
                                + (trend.hasSeveralRankCounts() ? ", with a line at perfect scaling" : ""),
                        trend.getRuns().stream()
                                .map(run -> createSpeedupBar(run, trend.hasSeveralRankCounts()))
                                .toList()));
    }

    private static Bar createTimeBar(String label, RunProfile profile) {
        return new Bar(
                label,
                new TreeMap<>(profile.categories())
                        .entrySet().stream()
                                .map(category -> new Segment(
                                        category.getKey().getTitle(),
                                        category.getKey().getEventCategory(),
                                        category.getValue().total()))
                                .toList(),
                profile.findHeadlineMetric()
                        .map(time -> Units.formatDuration(time.total()))
                        .orElse("no work"),
                OptionalDouble.empty());
    }

    private static Bar createSpeedupBar(TrendRun run, boolean showsScaling) {
        return run.speedup()
                .map(speedup -> new Bar(
                        run.name(),
                        List.of(new Segment("", EventCategory.KERNEL, speedup)),
                        Units.formatFixed(speedup, 2) + "×"
                                + (showsScaling ? " on " + Units.formatCount(run.getRankCount(), "rank") : ""),
                        showsScaling
                                ? OptionalDouble.of(speedup / run.efficiency().orElseThrow())
                                : OptionalDouble.empty()))
                .orElse(new Bar(run.name(), List.of(), "not comparable", OptionalDouble.empty()));
    }
}
