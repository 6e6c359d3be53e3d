package sightline.compare.profile;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import sightline.analysis.interval.IntervalCursor;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.Api;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.NestingIndex;
import sightline.model.ProcessEvents;
import sightline.util.Moments;

/**
 * Sums the GPU time by kernel and copy kind, and the host time by directive, CUDA call and MPI call. Host time counts
 * once, and excludes startup and warm-up.
 */
final class CostAccumulator {

    private final List<Api> apis;
    private final Map<CostKind, GroupMap<String, Totals>> groups = new EnumMap<>(CostKind.class);
    private long computationNs;
    private long copiedBytes;

    private static final class Totals {
        private final Moments durations = new Moments();
        private long totalNs;
        private long bytes;

        void addDuration(long durationNs) {
            durations.addValue((double) durationNs);
            totalNs += durationNs;
        }

        void merge(Totals other) {
            durations.merge(other.durations);
            totalNs += other.totalNs;
            bytes += other.bytes;
        }

        Measurement toMeasurement() {
            return Measurement.createMeasurement(
                    (double) totalNs, (double) durations.getCount(), durations.getCount() * durations.getVariance());
        }
    }

    /** {@code apis} are those that all runs recorded. */
    CostAccumulator(List<Api> apis) {
        this.apis = apis;
    }

    void addProcess(ScopedProcess scoped, IntervalSet hostTimes) {
        ProcessEvents events = scoped.getEvents();
        addGpuWork(scoped);
        addHost(CostKind.MPI_CALL, scoped, events.getMpiCalls(), hostTimes);
        IntervalSet remainingTimes = hostTimes;
        if (apis.contains(Api.OPENACC)) {
            addHost(CostKind.DIRECTIVE, scoped, events.getOpenAcc(), hostTimes);
            remainingTimes = remainingTimes.subtract(scoped.findBusyIntervals(events.getOpenAcc(), _ -> true));
        }
        addHost(CostKind.CUDA_CALL, scoped, events.getCudaCalls(), remainingTimes);
    }

    void merge(CostAccumulator other) {
        computationNs += other.computationNs;
        copiedBytes += other.copiedBytes;
        other.groups.forEach((kind, totals) -> getGroups(kind).merge(totals, Totals::merge));
    }

    private void addGpuWork(ScopedProcess scoped) {
        EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
        IntFunction<@Nullable Totals> kernels =
                getGroups(CostKind.KERNEL).indexByDescriptor(work, op -> op.isMemoryOp() ? null : op.name());
        IntFunction<@Nullable Totals> copies = getGroups(CostKind.COPY).indexByDescriptor(work, GpuOp::name);
        boolean[] isComputation = work.matchDescriptors(GpuOp::isComputation);
        boolean[] isCopy = work.matchDescriptors(GpuOp.Copy.class::isInstance);
        scoped.forEachInterval(work, (row, descriptorId, _, _, duration) -> {
            computationNs += isComputation[descriptorId] ? duration : 0;
            copiedBytes += isCopy[descriptorId] ? work.getBytes(row) : 0;
            Totals kernel = kernels.apply(row);
            Totals sums = kernel != null ? kernel : Objects.requireNonNull(copies.apply(row));
            sums.addDuration(duration);
            sums.bytes += work.getBytes(row);
        });
    }

    private void addHost(CostKind kind, ScopedProcess scoped, EventTable<?> table, IntervalSet times) {
        IntFunction<@Nullable Totals> sumsByRow = getGroups(kind).indexByDescriptor(table, RunProfile::getCostName);
        NestingIndex nesting = table.getNesting();
        IntervalCursor allTimes = new IntervalCursor(times);

        scoped.forEachInterval(table, (row, _, startNs, endNs, _) -> {
            long timeNs = allTimes.getOverlapNs(startNs, endNs);
            if (timeNs > 0 && nesting.getParent(row) == EventTable.NONE) {
                Objects.requireNonNull(sumsByRow.apply(row)).addDuration(timeNs);
            }
        });
    }

    private GroupMap<String, Totals> getGroups(CostKind kind) {
        return groups.computeIfAbsent(kind, _ -> new GroupMap<>(Totals::new));
    }

    /** Returns the costs of {@code kind}, divided by {@code units}. The qualifier of each key is the kind's title. */
    MeasuredRows getMeasurements(CostKind kind, double units) {
        Map<MeasurementKey, Measurement> measurements = new LinkedHashMap<>();
        getGroups(kind)
                .asMap()
                .forEach((name, sums) -> measurements.put(
                        new MeasurementKey(name, List.of(kind.getTitle())),
                        (kind == CostKind.COPY
                                        ? sums.toMeasurement().withSecondaryMetrics((double) sums.bytes)
                                        : sums.toMeasurement())
                                .divideByCount(units)));
        return MeasuredRows.fromMap(measurements);
    }

    long getComputationNs() {
        return computationNs;
    }

    long getCopiedBytes() {
        return copiedBytes;
    }
}
