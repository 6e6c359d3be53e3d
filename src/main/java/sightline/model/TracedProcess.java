package sightline.model;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sightline.storage.cache.PartStore;
import sightline.util.Lazy;

/** One process of a run: its identity, its event tables and their correlation index. */
public final class TracedProcess {
    private final RecordingInfo info;
    private final OptionalInt rank;
    private final long pid;
    private final ProcessEvents events;
    private final DerivedParts parts;
    private final Lazy<CorrelationIndex> correlationIndex;
    private final Lazy<KernelNameSet> kernelNames;
    private final Lazy<ProgrammingModel> programmingModel;

    TracedProcess(RecordingInfo info, OptionalInt rank, long pid, ProcessEvents events, DerivedParts parts) {
        this.info = info;
        this.rank = rank;
        this.pid = pid;
        this.events = events;
        this.parts = parts;
        programmingModel = new Lazy<>(() -> ProgrammingModel.detectModel(events));
        kernelNames = new Lazy<>(() -> new KernelNameSet(events.getGpuWork().getDescriptors().stream()
                .filter(GpuOp.Kernel.class::isInstance)
                .map(GpuOp::name)
                .collect(Collectors.toSet())));
        correlationIndex = new Lazy<>(() -> new CorrelationIndex(
                events.getCudaCalls(),
                findOrBuildPart(
                        "launches",
                        EventKind.withGpuWork(EventKind.CUDA_CALLS),
                        LaunchLinks.class,
                        () -> LaunchLinks.linkLaunches(events.getCudaCalls(), events.getGpuWork()))));
    }

    /**
     * Returns a record that {@code builder} derives from the events of the kinds {@code inputs}, from the index if it is there.
     * It must not depend on the clock offset, which differs between the runs that a file is part of.
     */
    public <T> T findOrBuildPart(String name, Set<EventKind> inputs, Class<T> type, Supplier<T> builder) {
        return parts.findOrBuildPart(this, name, inputs, type, builder);
    }

    /** Returns this process if it has {@code offsetNs} already, so that its indexes are kept. */
    TracedProcess withClockOffset(long offsetNs) {
        ProcessEvents shifted =
                new ProcessEvents(kind -> events.getTable(kind).withClockOffset(offsetNs), events.getMpiArguments());
        return List.copyOf(shifted.getTables()).equals(List.copyOf(events.getTables()))
                ? this
                : new TracedProcess(info, rank, pid, shifted, parts);
    }

    /** Returns this process with modified events. Nothing that is derived from them is stored. */
    public TracedProcess withEvents(ProcessEvents newEvents) {
        return new TracedProcess(info, rank, pid, newEvents, new DerivedParts(PartStore.NONE, Set.of()));
    }

    /** Returns the metadata of the process's file. */
    public RecordingInfo getInfo() {
        return info;
    }

    /** Returns the process id, which is unique only within the recording. */
    public long getPid() {
        return pid;
    }

    public OptionalInt getRank() {
        return rank;
    }

    /** Returns the rank as the value of a table cell, which is null for a process without one. */
    public @Nullable Integer getRankOrNull() {
        return rank.isPresent() ? rank.getAsInt() : null;
    }

    /** Returns text such as {@code Rank 2}, or the program name and the process id. */
    public String getTitle() {
        return getRank().isPresent()
                ? "Rank " + getRank().getAsInt()
                : info.programs().getOrDefault(pid, "Process") + " (" + pid + ")";
    }

    public ProcessEvents getEvents() {
        return events;
    }

    /** Needs the OpenACC events, the CUDA calls and the kernels. */
    public ProgrammingModel getProgrammingModel() {
        return programmingModel.get();
    }

    /** Returns the function and line in the name of a kernel, if a compiler of directives generated it. */
    public Optional<KernelOrigin> findKernelOrigin(EventDescriptor descriptor) {
        return descriptor instanceof GpuOp.Kernel && getProgrammingModel() != ProgrammingModel.CUDA
                ? KernelOrigin.parseKernelName(descriptor.name())
                : Optional.empty();
    }

    public CorrelationIndex getCorrelationIndex() {
        return correlationIndex.get();
    }

    public Gpu getGpu(int device) {
        return info.getGpu(pid, device);
    }

    /** Returns the GPU of a stream's track. */
    public Gpu getGpu(Track stream) {
        return getGpu(((TrackKey.GpuStream) stream.key()).device());
    }

    /** Returns the {@link Gpu#index} of a track, or null for a thread. */
    public @Nullable Integer findGpuIndex(TrackKey track) {
        return switch (track) {
            case TrackKey.GpuStream stream -> getGpu(stream.device()).index();
            case TrackKey.GpuDevice gpu -> getGpu(gpu.device()).index();
            case TrackKey.MetricSeries series -> series.gpuIndex();
            case TrackKey.HostThread _ -> null;
        };
    }

    /** Returns text such as {@code thread 12} or {@code GPU 0, stream 14 (boundary)}. */
    public String formatTrack(TrackKey track) {
        return switch (track) {
            case TrackKey.HostThread thread -> "thread " + thread.id();
            case TrackKey.GpuStream stream ->
                "GPU " + findGpuIndex(track) + ", stream " + stream.id()
                        + findStreamName(stream).map(name -> " (" + name + ")").orElse("");
            case TrackKey.GpuDevice _, TrackKey.MetricSeries _ -> "GPU " + findGpuIndex(track);
        };
    }

    public Optional<String> findStreamName(TrackKey.GpuStream stream) {
        return info.cudaResources().findStreamName(pid, stream.id());
    }

    public KernelNameSet getKernelNames() {
        return kernelNames.get();
    }

    public ThreadInfo getThreadInfo(long id) {
        return info.threads().getOrDefault(new ThreadInfo.Key(pid, id), ThreadInfo.UNKNOWN);
    }

    /**
     * Returns the innermost OpenACC event around a CUDA call, or {@link EventTable#NONE}. It uses only time and thread:
     * the correlation id of an OpenACC event is a separate counter, and equals that of a call only by chance.
     */
    public int findEnclosingOpenAcc(int call) {
        return call == EventTable.NONE
                ? EventTable.NONE
                : events.getOpenAcc().getNesting().findEnclosingRow(events.getCudaCalls(), call);
    }
}
