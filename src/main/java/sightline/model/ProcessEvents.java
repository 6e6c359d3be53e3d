package sightline.model;

import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import sightline.util.TimeRange;

/** The event tables of one process. A kind that was not recorded or not requested has an empty table. */
public final class ProcessEvents {

    private final Map<EventKind, EventTable<?>> tables = new EnumMap<>(EventKind.class);
    private final MpiCallArguments mpiArguments;

    /** Calls {@code tableProvider} once for each {@link EventKind#getTableKind}. */
    public ProcessEvents(Function<EventKind, EventTable<?>> tableProvider, MpiCallArguments mpiArguments) {
        this.mpiArguments = mpiArguments;
        for (EventKind kind : EventKind.values()) {
            tables.computeIfAbsent(kind.getTableKind(), tableProvider);
        }
    }

    public EventTable<?> getTable(EventKind kind) {
        return Objects.requireNonNull(tables.get(kind.getTableKind()));
    }

    public Collection<EventTable<?>> getTables() {
        return tables.values();
    }

    @SuppressWarnings("unchecked") // The importer checks each descriptor against the type of its kind.
    private <D extends EventDescriptor> EventTable<D> getTypedTable(EventKind kind) {
        return (EventTable<D>) getTable(kind);
    }

    public EventTable<OpenAccSite> getOpenAcc() {
        return getTypedTable(EventKind.OPENACC);
    }

    public EventTable<CudaCall> getCudaCalls() {
        return getTypedTable(EventKind.CUDA_CALLS);
    }

    public EventTable<GpuOp> getGpuWork() {
        return getTypedTable(EventKind.KERNELS);
    }

    public EventTable<MpiCall> getMpiCalls() {
        return getTypedTable(EventKind.MPI);
    }

    public EventTable<NvtxRange> getNvtxRanges() {
        return getTypedTable(EventKind.NVTX);
    }

    public EventTable<CallStack> getCpuSamples() {
        return getTypedTable(EventKind.CPU_SAMPLES);
    }

    public EventTable<PageFault> getPageFaults() {
        return getTypedTable(EventKind.PAGE_FAULTS);
    }

    public EventTable<GpuMetric> getGpuMetrics() {
        return getTypedTable(EventKind.GPU_METRICS);
    }

    public MpiCallArguments getMpiArguments() {
        return mpiArguments;
    }

    /** Returns the range from the first start to the last end of the events of {@code kinds}. */
    public Optional<TimeRange> findTimeSpan(EventKind... kinds) {
        return Stream.of(kinds)
                .flatMap(kind -> getTable(kind).findTimeSpan().stream())
                .reduce(TimeRange::spanWith);
    }
}
