package sightline.report.gpu;

import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.analysis.correlation.LaunchedWork;
import sightline.analysis.correlation.NvtxProjection;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.kernel.GpuMetrics;
import sightline.analysis.pass.AnalysisContext;
import sightline.analysis.pass.Dependency;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.NvtxRangeNames;
import sightline.analysis.scope.ScopedProcess;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Api;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.NvtxRange;
import sightline.model.Track;
import sightline.report.Aggregator;
import sightline.report.Report;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.util.TimeRange;

/** Reports the mean of each sampled GPU metric during each kernel and each NVTX range. */
public final class GpuMetricReport implements Aggregator<GpuMetricReport> {
    public static final Report REPORT = new Report(
            "gpu_metric_sum",
            "GPU metrics by kernel and by NVTX range",
            Api.CUDA,
            Report.Kind.METRICS,
            EventKind.withGpuWork(EventKind.CUDA_CALLS, EventKind.NVTX),
            GpuMetricReport::new,
            descriptor -> descriptor instanceof GpuOp.Kernel || descriptor instanceof NvtxRange
                    ? descriptor.getShortName()
                    : null,
            Dependency.GPU_METRICS);

    private static final List<Column> COLUMNS = List.of(
            Column.createName("Name"),
            Column.createText("Kind").withRole(Role.QUALIFIER),
            Column.createText("Metric").withRole(Role.QUALIFIER),
            Column.createCount("Avg").withRole(Role.KEY_METRIC),
            Column.createCount("Max").withRole(Role.DETAIL),
            Column.createCount("Samples").withRole(Role.KEY_METRIC));

    private final GpuMetrics metrics;
    private final GroupMap<Subject, Times> groups = new GroupMap<>(Times::new);

    private record Subject(boolean isKernel, String name) {}

    /** The intervals of a subject that are long enough for a sample, by the identity of their GPU. */
    private static final class Times {
        private final GroupMap<String, IntervalSet.Builder> byGpu = new GroupMap<>(IntervalSet.Builder::new);
        private long totalNs;

        void merge(Times other) {
            totalNs += other.totalNs;
            byGpu.merge(other.byGpu, (times, otherTimes) -> times.addAll(otherTimes.build()));
        }
    }

    private GpuMetricReport(AnalysisContext context) {
        metrics = context.getGpuMetrics();
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        scoped.getEvents().getGpuWork().getTracks().stream()
                .collect(Collectors.groupingBy(
                        stream -> scoped.getProcess().getGpu(stream).identity()))
                .forEach((gpu, streams) -> {
                    if (!metrics.getSeries(gpu).isEmpty()) {
                        addKernels(scoped, gpu, streams);
                        addRanges(scoped, gpu, streams);
                    }
                });
    }

    private void addKernels(ScopedProcess scoped, String gpu, List<Track> streams) {
        EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
        long minDurationNs = metrics.getMinSampledNs(gpu);
        IntFunction<@Nullable Times> timesByRow =
                groups.indexByDescriptor(work, op -> op.isMemoryOp() ? null : new Subject(true, op.name()));
        streams.forEach(stream -> scoped.forEachEvent(work, stream, (row, durationNs) -> {
            Times times = timesByRow.apply(row);
            if (times != null) {
                times.totalNs += durationNs;
                IntervalSet.Builder intervals = times.byGpu.getOrCreate(gpu);
                if (durationNs >= minDurationNs) {
                    long startNs = scoped.getScopedStartNs(work, row);
                    intervals.addInterval(startNs, startNs + durationNs);
                }
            }
        }));
    }

    /** A range stands for the span of the work that it launched on this GPU or, if it launched none anywhere, for its own time. */
    private void addRanges(ScopedProcess scoped, String gpu, List<Track> streams) {
        EventTable<NvtxRange> ranges = scoped.getEvents().getNvtxRanges();
        NvtxRangeNames names = new NvtxRangeNames(scoped);
        long minDurationNs = metrics.getMinSampledNs(gpu);
        BitSet launchingRanges = new BitSet();
        NvtxProjection.Visitor collector = (range, startNs, endNs, _) -> {
            TimeRange interval = new TimeRange(startNs, endNs).intersect(scoped.getWindow());
            if (interval.getLengthNs() >= minDurationNs) {
                Times times = groups.getOrCreate(new Subject(false, names.getName(range)));
                times.totalNs += interval.getLengthNs();
                times.byGpu.getOrCreate(gpu).addInterval(interval.fromNs(), interval.toNs());
            }
        };
        NvtxProjection.projectRanges(
                scoped,
                () -> LaunchedWork.findRows(
                        scoped, row -> streams.stream().anyMatch(stream -> row >= stream.from() && row < stream.to())),
                collector);
        LaunchedWork.findWork(scoped, _ -> true)
                .forEachEnclosing(
                        ranges,
                        (range, _, _) -> launchingRanges.set(
                                range, ranges.getDescriptor(range).enclosesCalls()));
        scoped.forEachInterval(ranges, (range, _, startNs, endNs, durationNs) -> {
            if (!launchingRanges.get(range) && durationNs == scoped.clipToWindow(startNs, endNs)) {
                collector.visitRange(range, startNs, endNs, 0);
            }
        });
    }

    @Override
    public void merge(GpuMetricReport other) {
        groups.merge(other.groups, Times::merge);
    }

    @Override
    public Table buildTable() {
        List<Row> rows = groups.asMap().entrySet().stream()
                .sorted(Comparator.comparing((Map.Entry<Subject, Times> group) ->
                                !group.getKey().isKernel())
                        .thenComparingLong(group -> -group.getValue().totalNs))
                .flatMap(group -> createRows(group.getKey(), group.getValue()))
                .toList();
        return new Table(COLUMNS, rows)
                .withDiagnostic(
                        (metrics.isEmpty() ? DiagnosticCode.NO_GPU_METRICS : DiagnosticCode.METRICS_COVER_WHOLE_GPU)
                                .create());
    }

    private Stream<Row> createRows(Subject subject, Times times) {
        GroupMap<String, LongSummaryStatistics> valuesByMetric = new GroupMap<>(LongSummaryStatistics::new);
        times.byGpu.asMap().forEach((gpu, builder) -> {
            IntervalSet intervals = builder.build();
            metrics.getSeries(gpu)
                    .forEach(series ->
                            valuesByMetric.getOrCreate(series.name()).combine(series.summarizeValues(intervals)));
        });
        return valuesByMetric.asMap().entrySet().stream()
                .filter(metric -> subject.isKernel() || metric.getValue().getCount() > 0)
                .map(metric -> {
                    LongSummaryStatistics values = metric.getValue();
                    return Row.fromCells(subject.name(), subject.isKernel() ? "kernel" : "NVTX range", metric.getKey())
                            .appendCells(
                                    values.getCount() == 0
                                            ? Row.fromCells(null, null)
                                            : Row.fromCells(values.getAverage(), values.getMax()))
                            .appendCells(values.getCount());
                });
    }
}
