package sightline.model;

import static sightline.model.EventColumn.ADDRESS;
import static sightline.model.EventColumn.BYTES;
import static sightline.model.EventColumn.COMMUNICATOR;
import static sightline.model.EventColumn.COMMUNICATOR_UID;
import static sightline.model.EventColumn.CORRELATION;
import static sightline.model.EventColumn.COUNT;
import static sightline.model.EventColumn.CUDA_EVENT;
import static sightline.model.EventColumn.PEER;
import static sightline.model.EventColumn.RECEIVED_BYTES;
import static sightline.model.EventColumn.REQUEST;
import static sightline.model.EventColumn.STREAM;
import static sightline.model.EventColumn.TAG;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The registry of event kinds, in the order of their timeline rows. The loader, {@code info}, the timeline, the search
 * and the details pane enumerate it, so a new kind needs only a constant here and a table mapping in the importer.
 */
public enum EventKind {
    NVTX("NVTX record", "NVTX records", "NVTX", NvtxRange.class, EventCategory.NVTX, EventColumn.RECORD),
    OPENACC("OpenACC event", "OpenACC events", "OpenACC", OpenAccSite.class, EventCategory.RUNTIME),
    OPENMP("OpenMP event", "OpenMP events", "OpenMP", NamedEvent.class, EventCategory.LAUNCH),
    CUBLAS("cuBLAS call", "cuBLAS calls", "cuBLAS", NamedEvent.class, EventCategory.LAUNCH),
    CUDA_CALLS("CUDA call", "CUDA calls", "CUDA API", CudaCall.class, EventCategory.RUNTIME, CORRELATION),
    MPI(
            "MPI call",
            "MPI records",
            "MPI",
            MpiCall.class,
            EventCategory.MPI,
            BYTES,
            RECEIVED_BYTES,
            PEER,
            TAG,
            COMMUNICATOR,
            COMMUNICATOR_UID,
            REQUEST),
    OS_CALLS("OS runtime call", "OS runtime calls", "OS runtime", NamedEvent.class, EventCategory.SYSTEM),
    THREAD_STATES("Time on a CPU", "context switches", "Thread state", NamedEvent.class, EventCategory.RUNTIME),
    CPU_SAMPLES("CPU sample", "CPU samples", "CPU samples", CallStack.class, EventCategory.RUNTIME),
    PAGE_FAULTS("Page fault", "page faults", "Page faults", PageFault.class, EventCategory.DATA, COUNT, ADDRESS),
    OVERHEAD("Profiler overhead", "profiler overhead events", "Profiler", NamedEvent.class, EventCategory.SYSTEM),
    KERNELS("Kernel", "kernels", "Stream", GpuOp.class, EventCategory.KERNEL, CORRELATION),
    COPIES("Memory copy", "copies", "Stream", GpuOp.class, EventCategory.DATA, BYTES, CORRELATION, ADDRESS),
    MEMSETS("Memset", "memsets", "Stream", GpuOp.class, EventCategory.DATA, BYTES, CORRELATION),
    GRAPHS("CUDA graph", "whole-graph launches", "Stream", GpuOp.class, EventCategory.KERNEL, CORRELATION),
    CUDA_SYNC(
            "CUDA synchronization",
            "CUDA synchronizations",
            "Synchronization",
            NamedEvent.class,
            EventCategory.WAIT,
            STREAM,
            CUDA_EVENT,
            CORRELATION),
    CUDA_EVENT_RECORDS(
            "CUDA event record",
            "CUDA event records",
            "Event records",
            NamedEvent.class,
            EventCategory.RUNTIME,
            STREAM,
            CUDA_EVENT,
            CORRELATION),
    GPU_MEMORY("Allocation or free", "allocations and frees", "Memory", MemoryChange.class, EventCategory.DATA, BYTES),
    GPU_METRICS(
            "GPU metric sample",
            "GPU metric samples",
            "Metrics",
            GpuMetric.class,
            EventCategory.SYSTEM,
            EventColumn.VALUE);

    /** The kinds that keep a GPU busy. They share the streams, and so one table. */
    public static final Set<EventKind> GPU_WORK = Set.of(KERNELS, COPIES, MEMSETS, GRAPHS);

    public static final Set<EventKind> ALL = Set.of(values());

    private final String title;
    private final String plural;
    private final String trackTitle;
    private final Class<? extends EventDescriptor> descriptorType;
    private final EventCategory category;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<EventColumn> columns;

    EventKind(
            String title,
            String plural,
            String trackTitle,
            Class<? extends EventDescriptor> descriptorType,
            EventCategory category,
            EventColumn... columns) {
        this.title = title;
        this.plural = plural;
        this.trackTitle = trackTitle;
        this.descriptorType = descriptorType;
        this.category = category;
        this.columns = List.of(columns);
    }

    /** Returns the kinds of GPU work together with {@code others}. */
    public static Set<EventKind> withGpuWork(EventKind... others) {
        return Stream.concat(GPU_WORK.stream(), Stream.of(others)).collect(Collectors.toUnmodifiableSet());
    }

    /** Returns true if {@code kinds} has both CUDA calls and GPU work, which correlation ids link. */
    public static boolean includesLaunches(Set<EventKind> kinds) {
        return kinds.contains(CUDA_CALLS) && !Collections.disjoint(kinds, GPU_WORK);
    }

    public String getTitle() {
        return title;
    }

    /** Returns the name in event tables, filters and queries. Users' scripts depend on it. */
    public String getId() {
        return switch (this) {
            case KERNELS -> "kernel";
            case COPIES -> "memcpy";
            case MEMSETS -> "memset";
            case GRAPHS -> "graph";
            case CUDA_CALLS -> "cuda_api";
            case OS_CALLS -> "osrt";
            case CPU_SAMPLES -> "cpu_sample";
            case THREAD_STATES -> "thread_state";
            case CUDA_EVENT_RECORDS -> "cuda_event";
            case PAGE_FAULTS -> "page_fault";
            case GPU_METRICS -> "gpu_metric";
            case NVTX, OPENACC, OPENMP, CUBLAS, MPI, OVERHEAD, CUDA_SYNC, GPU_MEMORY -> name().toLowerCase(Locale.ROOT);
        };
    }

    /** Returns the name that diagnostics use for the records, such as {@code kernels}. */
    public String getPluralName() {
        return plural;
    }

    public String getTrackTitle() {
        return trackTitle;
    }

    public Class<? extends EventDescriptor> getDescriptorType() {
        return descriptorType;
    }

    /** Returns the category of the events whose descriptor has no more specific one. */
    public EventCategory getCategory() {
        return category;
    }

    /** Returns the numeric columns in addition to start and end. */
    public List<EventColumn> getColumns() {
        return columns;
    }

    /** Returns false if {@link ColumnGroup#TIMES} has all columns of this kind. */
    public boolean hasDetails() {
        return !columns.isEmpty();
    }

    /** Returns true if the events are changes of a running total, and no intervals. */
    public boolean isCounter() {
        return CounterDelta.class.isAssignableFrom(descriptorType);
    }

    /** Returns the kind that identifies the table of this kind's events. */
    public EventKind getTableKind() {
        return descriptorType == GpuOp.class ? KERNELS : this;
    }
}
