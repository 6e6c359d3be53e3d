package sightline.report.path;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.pass.AnalysisContext;
import sightline.analysis.pass.Dependency;
import sightline.analysis.path.CriticalPath;
import sightline.analysis.path.PathActivity;
import sightline.analysis.path.PathCosts;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.ScopedProcess;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.OpenAccSite;
import sightline.model.ProcessTimeRange;
import sightline.report.Aggregator;
import sightline.report.GroupRows;
import sightline.report.Report;
import sightline.report.TimeColumns;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.util.Parallel;
import sightline.util.Units;

/** Reports the time on the critical path by activity. */
public final class CriticalPathReport implements Aggregator<CriticalPathReport> {
    public static final Report REPORT = new Report(
            "critical_path_sum",
            "What is on the critical path, and so sets the elapsed time",
            null,
            Report.Kind.SUMMARY,
            CriticalPath.REQUIREMENTS,
            CriticalPathReport::new,
            descriptor ->
                    descriptor instanceof OpenAccSite site ? site.kind().getNvprofName() : descriptor.getShortName(),
            Dependency.CRITICAL_PATH,
            Dependency.SAMPLE_SPAN);

    private static final int MAX_LISTED_RANKS = 4;
    private static final List<Column> COLUMNS = List.of(
            Column.createPercent("Time (%)").withRole(Role.SHARE),
            Column.createDuration("Total Time (ns)").withRole(Role.TOTAL),
            Column.createPercent("On Path (%)").withRole(Role.KEY_METRIC),
            Column.createId("Main Rank"),
            Column.createText("Kind").withRole(Role.QUALIFIER),
            Column.createText("Location").withRole(Role.QUALIFIER),
            Column.createName("Name"));

    private final CriticalPath path;
    private final GroupMap<Integer, PathCosts> onPathByRank = new GroupMap<>(PathCosts::new);
    private final PathCosts all = new PathCosts();

    private CriticalPathReport(AnalysisContext context) {
        Scope scope = context.getScope();
        // The trace duration also has the samples after the last traced event.
        path = scope.selectsRanges() || context.hasPathOfView()
                ? context.getCriticalPath()
                : context.getCriticalPath().extendTo(context.getSampleSpan().intersect(scope.timeRange()));
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        PathCosts onPath =
                onPathByRank.getOrCreate(scoped.getProcess().getRank().orElse(-1));
        Parallel.runTasks(
                List.<Runnable>of(
                        () -> all.addAllActivities(scoped, path.times()),
                        () -> onPath.addPath(scoped, path, IntervalSet.UNBOUNDED)),
                Runnable::run);
    }

    @Override
    public void merge(CriticalPathReport other) {
        onPathByRank.merge(other.onPathByRank, PathCosts::merge);
        all.merge(other.all);
    }

    private static final class ActivityTotal {
        private long totalNs;
        private long mainRankNs;
        private int mainRank;
        private Optional<ProcessTimeRange> longest = Optional.empty();
    }

    @Override
    public Table buildTable() {
        GroupMap<PathActivity, ActivityTotal> totals = new GroupMap<>(ActivityTotal::new);
        onPathByRank
                .asMap()
                .forEach((rank, costs) -> costs.streamCosts().forEach(entry -> {
                    ActivityTotal total = totals.getOrCreate(entry.getKey());
                    total.totalNs += entry.getValue().getTotalNs();
                    if (entry.getValue().getTotalNs() > total.mainRankNs) {
                        total.mainRankNs = entry.getValue().getTotalNs();
                        total.mainRank = rank;
                        total.longest = entry.getValue().findLongestSegment();
                    }
                }));
        return new Table(COLUMNS, GroupRows.sortByTotal(totals, total -> total.totalNs, this::createRow))
                .withDiagnosticIf(
                        onPathByRank.asMap().keySet().stream()
                                        .filter(rank -> rank >= 0)
                                        .count()
                                > 1,
                        DiagnosticCode.PATH_RANKS.create(formatRankShares()))
                .withDiagnostics(path.getDiagnostics());
    }

    /** Queued and unknown time exist only on the path, and so have no total of their own. */
    private Row createRow(PathActivity activity, ActivityTotal total) {
        long ownNs = all.getTotalNs(activity);
        return Row.fromCells(
                        TimeColumns.computePercent(total.totalNs, path.times().getLengthNs()),
                        total.totalNs,
                        ownNs == 0 ? null : Math.min(100, TimeColumns.computePercent(total.totalNs, ownNs)),
                        total.mainRank < 0 ? null : total.mainRank,
                        activity.kind().getTitle(),
                        Objects.toString(activity.directive(), ""),
                        activity.name())
                .withKey(activity.directive())
                .withKey(total.longest.orElse(null));
    }

    private String formatRankShares() {
        return onPathByRank.asMap().entrySet().stream()
                .map(entry -> Map.entry(entry.getKey(), entry.getValue().sumTimeNs(_ -> true)))
                .filter(entry -> entry.getKey() >= 0 && entry.getValue() > 0)
                .sorted(Map.Entry.<Integer, Long>comparingByValue().reversed())
                .limit(MAX_LISTED_RANKS)
                .map(entry -> "rank " + entry.getKey() + " for "
                        + Units.formatFixed(
                                TimeColumns.computePercent(
                                        entry.getValue(), path.times().getLengthNs()),
                                0) + "%")
                .collect(Collectors.joining(", "));
    }
}
