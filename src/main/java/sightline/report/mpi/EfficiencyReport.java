package sightline.report.mpi;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.pass.AnalysisContext;
import sightline.analysis.pass.Dependency;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.time.MpiWindow;
import sightline.analysis.time.ProcessActivity;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Api;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.Run;
import sightline.model.Track;
import sightline.report.Aggregator;
import sightline.report.Report;
import sightline.table.Column;
import sightline.table.Row;
import sightline.table.Table;
import sightline.util.TimeRange;
import sightline.util.Units;

/** Reports the POP efficiency metrics of ranks and GPUs. 1 is ideal. */
public final class EfficiencyReport implements Aggregator<EfficiencyReport> {
    public static final Report REPORT = new Report(
            "efficiency_sum",
            "Load balance and the other POP efficiencies of ranks and GPUs",
            Api.MPI,
            Report.Kind.ACROSS_RANKS,
            MpiWindow.REQUIREMENTS,
            EfficiencyReport::new,
            Report.linkToNothing(),
            Dependency.ALIGNED_CLOCKS);

    /** Startup masks a metric that changes by this much without it. */
    private static final double MIN_MASKED_DIFFERENCE = 0.05;

    private final List<Rank> ranks = new ArrayList<>();
    private final GroupMap<String, GpuTimes> gpus = new GroupMap<>(GpuTimes::new);
    private final boolean isSingleRankJob;
    private final boolean coversAllRanks;
    private final boolean hasDerivedCommunicators;

    /** {@code inMpi} includes the time in NCCL kernels that no other kernel hides. */
    private record Rank(IntervalSet working, IntervalSet inMpi, boolean callsMpi, boolean isServer) {}

    private static final class GpuTimes {
        private final IntervalSet.Builder kernels = new IntervalSet.Builder();
        private final IntervalSet.Builder all = new IntervalSet.Builder();
    }

    private record Device(IntervalSet kernels, IntervalSet all) {}

    private record Metric(String name, @Nullable Double value, String meaning) {}

    private EfficiencyReport(AnalysisContext context) {
        Run whole = context.getWholeRun();
        // Without a recorded job size, one rank alone can be a part of any job.
        isSingleRankJob = whole.getRanks().isEmpty() || whole.findWorldSize().orElse(0) == 1;
        int rankCount = context.getRanksInScope().size();
        coversAllRanks = isSingleRankJob || (rankCount > 1 && rankCount >= whole.getMinJobSize());
        hasDerivedCommunicators = whole.recordings().stream()
                .flatMap(recording -> recording.info().communicators().stream())
                .anyMatch(communicator -> communicator.parent() > 0);
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
        boolean callsMpi = !scoped.getEvents().getMpiCalls().isEmpty();
        if (!callsMpi && work.isEmpty()) {
            return;
        }
        MpiWindow working = MpiWindow.computeWindow(scoped);

        IntervalSet nccl = ProcessActivity.NCCL.findIntervals(scoped).intersect(working.inScope());
        IntervalSet exposedNccl = nccl.isEmpty() ? nccl : nccl.subtract(ProcessActivity.KERNELS.findIntervals(scoped));
        ranks.add(new Rank(working.inScope(), working.inMpi().union(exposedNccl), callsMpi, working.isServer(scoped)));
        boolean[] isComputation = work.matchDescriptors(GpuOp::isComputation);
        TimeRange limits = working.span().intersect(scoped.getWindow());
        for (Track track : work.getTracks()) {
            GpuTimes gpu = gpus.getOrCreate(scoped.getProcess().getGpu(track).identity());
            scoped.forEachEvent(work, track, (row, _) -> {
                long startNs = Math.max(work.getStartNs(row), limits.fromNs());
                long endNs = Math.min(work.getEndNs(row), limits.toNs());
                gpu.all.addInterval(startNs, endNs);
                if (isComputation[work.getDescriptorId(row)]) {
                    gpu.kernels.addInterval(startNs, endNs);
                }
            });
        }
    }

    @Override
    public void merge(EfficiencyReport other) {
        ranks.addAll(other.ranks);
        gpus.merge(other.gpus, (gpu, otherGpu) -> {
            gpu.kernels.addAll(otherGpu.kernels.build());
            gpu.all.addAll(otherGpu.all.build());
        });
    }

    @Override
    public Table buildTable() {
        List<Device> devices = gpus.asMap().values().stream()
                .map(gpu -> new Device(gpu.kernels.build(), gpu.all.build()))
                .toList();
        long serverCount =
                devices.isEmpty() ? 0 : ranks.stream().filter(Rank::isServer).count();
        ranks.removeIf(rank -> serverCount > 0 && rank.isServer());
        List<Metric> metrics = computeMetrics(devices, TimeRange.UNBOUNDED);
        Table table = new Table(
                List.of(Column.createName("Metric"), Column.createRatio("Value"), Column.createText("Meaning")),
                metrics.stream()
                        .map(metric -> Row.fromCells(metric.name(), metric.value(), metric.meaning()))
                        .toList());
        long nonMpiCount = ranks.stream().filter(rank -> !rank.callsMpi()).count();
        return metrics.isEmpty()
                ? table
                : table.withDiagnosticIf(
                                nonMpiCount > 0 && nonMpiCount < ranks.size(),
                                DiagnosticCode.PROCESSES_WITHOUT_MPI.create(nonMpiCount))
                        .withDiagnosticIf(
                                metrics.stream().anyMatch(metric -> metric.value() == null),
                                DiagnosticCode.LOAD_BALANCE_UNKNOWN.create())
                        .withDiagnosticIf(serverCount > 0, DiagnosticCode.SERVER_RANKS_OMITTED.create(serverCount))
                        .withDiagnosticIf(hasDerivedCommunicators, DiagnosticCode.LOAD_BALANCE_BLIND_SPOT.create())
                        .withDiagnostics(diagnoseStartupMasking(devices, metrics));
    }

    private List<Metric> computeMetrics(List<Device> devices, TimeRange range) {
        List<Metric> metrics = new ArrayList<>();
        boolean anyCallsMpi = ranks.stream().anyMatch(Rank::callsMpi);
        long elapsed = ranks.stream()
                .filter(rank -> rank.callsMpi() == anyCallsMpi)
                .mapToLong(rank -> rank.working().getOverlapNs(range))
                .max()
                .orElse(0);
        LongSummaryStatistics useful = ranks.stream()
                .filter(Rank::callsMpi)
                .mapToLong(rank ->
                        rank.working().getOverlapNs(range) - rank.inMpi().getOverlapNs(range))
                .summaryStatistics();
        if (useful.getMax() > 0) {
            boolean hasBalance = isSingleRankJob || useful.getCount() > 1;
            metrics.add(new Metric(
                    "Parallel efficiency",
                    hasBalance ? useful.getAverage() / elapsed : null,
                    "The share of its time that the average rank spends outside MPI: the product of the next two."));
            metrics.add(
                    new Metric(
                            "Load balance",
                            hasBalance ? useful.getAverage() / useful.getMax() : null,
                            "How evenly the ranks share the work. Low means that most wait for the busiest. MPI calls that nsys does not record (probes, failed tests, neighborhood collectives) count as work."));
            metrics.add(
                    new Metric(
                            "Communication efficiency",
                            (double) useful.getMax() / elapsed,
                            "The share of time that the busiest rank spends outside MPI. Low means that MPI holds up even that one."));
        }
        LongSummaryStatistics kernels = summarizeLengths(devices, Device::kernels, range);
        if (kernels.getMax() > 0) {
            addGpuMetrics(
                    metrics,
                    kernels,
                    summarizeLengths(devices, Device::all, range).getMax(),
                    elapsed);
        }
        return metrics;
    }

    private static LongSummaryStatistics summarizeLengths(
            List<Device> devices, Function<Device, IntervalSet> times, TimeRange range) {
        return devices.stream()
                .mapToLong(device -> times.apply(device).getOverlapNs(range))
                .summaryStatistics();
    }

    private void addGpuMetrics(List<Metric> metrics, LongSummaryStatistics kernels, long busiest, long onHost) {
        // GPU work can end after the NVTX range that launched it.
        double elapsed = Math.max(onHost, busiest);
        boolean hasBalance = coversAllRanks || kernels.getCount() > 1;
        metrics.add(new Metric(
                "GPU parallel efficiency",
                hasBalance ? kernels.getAverage() / elapsed : null,
                "The share of time that the average GPU runs kernels: the product of the next three."));
        metrics.add(new Metric(
                "GPU load balance",
                hasBalance ? kernels.getAverage() / kernels.getMax() : null,
                "How evenly the GPUs share the kernel time."));
        metrics.add(
                new Metric(
                        "GPU communication efficiency",
                        (double) kernels.getMax() / busiest,
                        "The share of the busiest GPU's work that is kernels. Low means that copies and NCCL are not hidden behind them."));
        metrics.add(new Metric(
                "GPU orchestration efficiency",
                busiest / elapsed,
                "The share of time that the busiest GPU has work. Low means that the host leaves it idle."));
    }

    private List<Diagnostic> diagnoseStartupMasking(List<Device> devices, List<Metric> whole) {
        return devices.stream()
                .map(Device::all)
                .flatMap(busy -> busy.findTimeSpan().stream())
                .reduce(TimeRange::spanWith)
                .map(steady -> computeMetrics(devices, steady).stream()
                        .filter(steadyMetric -> whole.stream()
                                .anyMatch(metric -> metric.name().equals(steadyMetric.name())
                                        && metric.value() != null
                                        && steadyMetric.value() != null
                                        && Math.abs(metric.value() - steadyMetric.value()) >= MIN_MASKED_DIFFERENCE))
                        .map(steadyMetric ->
                                steadyMetric.name().toLowerCase(Locale.ROOT).replace("gpu", "GPU") + " is "
                                        + Units.formatFixed(Objects.requireNonNull(steadyMetric.value()), 2))
                        .collect(Collectors.joining(", ")))
                .filter(changes -> !changes.isEmpty())
                .map(changes -> List.of(DiagnosticCode.STARTUP_MASKS_METRICS.create(changes)))
                .orElse(List.of());
    }
}
