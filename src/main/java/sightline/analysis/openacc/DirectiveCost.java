package sightline.analysis.openacc;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.OpenAccKind;
import sightline.util.Moments;

/** The cost of a directive, or of a group of directives, on the host and on the GPU. */
public final class DirectiveCost {
    long hostTimeNs;
    long waitTimeNs;
    private long pathTimeNs;
    private long kernelCount;
    private long kernelTimeNs;
    private long copyTimeNs;
    private long memsetTimeNs;
    private long uploadedBytes;
    private long downloadedBytes;
    private final Map<String, Long> setupTimesByCall = new TreeMap<>();
    private final Map<OpenAccKind, Moments> durationsByKind = new EnumMap<>(OpenAccKind.class);

    void addEvent(OpenAccKind kind, long durationNs) {
        hostTimeNs += durationNs;
        durationsByKind.computeIfAbsent(kind, _ -> new Moments()).addValue((double) durationNs);
    }

    public void addWork(EventTable<GpuOp> work, int row, long durationNs) {
        switch (work.getDescriptor(row)) {
            case GpuOp.Kernel _ -> {
                kernelCount++;
                kernelTimeNs += durationNs;
            }
            case GpuOp.Copy copy -> {
                copyTimeNs += durationNs;
                uploadedBytes += copy.kind().isUpload() ? work.getBytes(row) : 0;
                downloadedBytes += copy.kind().isDownload() ? work.getBytes(row) : 0;
            }
            case GpuOp.Memset _ -> memsetTimeNs += durationNs;
            case GpuOp.Graph _ -> {}
        }
    }

    void addSetupCall(String name, long durationNs) {
        setupTimesByCall.merge(name, durationNs, Long::sum);
    }

    /** Returns the part of the host time that is in {@link SetupCalls}. */
    public long getOneTimeNs() {
        return setupTimesByCall.values().stream().mapToLong(Long::longValue).sum();
    }

    /** Returns the name of the setup call with the most time. */
    public Optional<String> findMainSetupCall() {
        return setupTimesByCall.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey);
    }

    public void addPathTime(long durationNs) {
        pathTimeNs += durationNs;
    }

    /** Returns the time on the critical path: on the host, and of the GPU work while it is queued or runs. */
    public long getPathTimeNs() {
        return pathTimeNs;
    }

    public void merge(DirectiveCost other) {
        other.setupTimesByCall.forEach(this::addSetupCall);
        pathTimeNs += other.pathTimeNs;
        hostTimeNs += other.hostTimeNs;
        waitTimeNs += other.waitTimeNs;
        kernelCount += other.kernelCount;
        kernelTimeNs += other.kernelTimeNs;
        copyTimeNs += other.copyTimeNs;
        memsetTimeNs += other.memsetTimeNs;
        uploadedBytes += other.uploadedBytes;
        downloadedBytes += other.downloadedBytes;
        other.durationsByKind.forEach((kind, durations) -> durationsByKind.merge(kind, durations, (own, _) -> {
            own.merge(durations);
            return own;
        }));
    }

    public long getEventCount() {
        return durationsByKind.values().stream().mapToLong(Moments::getCount).sum();
    }

    /** Pools the event kinds, since the difference between a region's entry and its exit is no noise. */
    public double getStandardDeviationNs() {
        return Math.sqrt(Moments.computePooledVariance(durationsByKind.values()));
    }

    /** Returns the larger of the host time and the GPU time: an async directive has little of the first. */
    public long getCostNs() {
        return Math.max(hostTimeNs, kernelTimeNs + copyTimeNs + memsetTimeNs);
    }

    public long getHostTimeNs() {
        return hostTimeNs;
    }

    public long getWaitTimeNs() {
        return waitTimeNs;
    }

    public long getKernelCount() {
        return kernelCount;
    }

    public long getCopyTimeNs() {
        return copyTimeNs;
    }

    public long getMemsetTimeNs() {
        return memsetTimeNs;
    }

    public long getKernelTimeNs() {
        return kernelTimeNs;
    }

    public long getUploadedBytes() {
        return uploadedBytes;
    }

    public long getDownloadedBytes() {
        return downloadedBytes;
    }
}
