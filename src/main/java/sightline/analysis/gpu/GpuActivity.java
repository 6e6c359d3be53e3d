package sightline.analysis.gpu;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.scope.GroupMap;
import sightline.model.EventTable;
import sightline.model.Gpu;
import sightline.model.GpuOp;
import sightline.model.ProcessId;
import sightline.model.TracedProcess;
import sightline.model.Track;
import sightline.util.TimeRange;

/** The busy intervals of each physical GPU, united over the processes that share it. */
public final class GpuActivity {
    private final Map<String, Device> devices;
    private final Optional<TimeRange> span;
    private final Map<Device, Map<ProcessId, IntervalSet>> busyTimesByProcess;
    private final LongList firstWorkTimesNs;
    private final NcclMatching nccl;

    /**
     * One GPU.
     *
     * @param title the GPU name, with the host name if the run has several hosts
     * @param kernels the part of {@code busy} with a kernel or a whole graph, other than those of NCCL
     * @param host the name of its host
     */
    public record Device(
            String title, String host, IntervalSet busy, IntervalSet kernels, IntervalSet nccl, int processCount) {
        public TimeRange getSpan() {
            return busy.findTimeSpan().orElseThrow();
        }
    }

    private static final class DeviceAccumulator {
        private final IntervalSet.Builder kernels = new IntervalSet.Builder();
        private final IntervalSet.Builder nccl = new IntervalSet.Builder();
        private final Map<ProcessId, IntervalSet> busyByProcess = new LinkedHashMap<>();
        private String host = "";
        private int index;
    }

    private GpuActivity(
            Map<String, Device> devices,
            Map<Device, Map<ProcessId, IntervalSet>> busyTimesByProcess,
            LongList firstWorkTimesNs,
            NcclMatching nccl) {
        this.nccl = nccl;
        this.busyTimesByProcess = busyTimesByProcess;
        this.devices = devices;
        span = devices.values().stream().map(Device::getSpan).reduce(TimeRange::spanWith);
        this.firstWorkTimesNs = firstWorkTimesNs;
    }

    /** Collects the GPU work of processes. */
    public static final class Builder {
        private final GroupMap<String, DeviceAccumulator> gpus = new GroupMap<>(DeviceAccumulator::new);
        private final LongList firstWorkTimesNs = new LongArrayList();

        private final NcclMatching nccl = new NcclMatching();

        public void addProcess(TracedProcess process) {
            nccl.addProcess(process);
            EventTable<GpuOp> work = process.getEvents().getGpuWork();
            work.findTimeSpan().ifPresent(span -> firstWorkTimesNs.add(span.fromNs()));
            BusyTimes.findOrBuild(process).byDevice().forEach((device, times) -> {
                Gpu gpu = process.getGpu(device);
                DeviceAccumulator accumulator = gpus.getOrCreate(gpu.identity());

                accumulator.host = process.getInfo().machine().host();
                accumulator.index = gpu.index();
                accumulator.busyByProcess.merge(
                        ProcessId.fromProcess(process),
                        new IntervalSet(times.busy(), work.getStartNs(0)),
                        IntervalSet::union);
                accumulator.nccl.addAll(new IntervalSet(times.nccl(), work.getStartNs(0)));
                accumulator.kernels.addAll(new IntervalSet(times.kernels(), work.getStartNs(0)));
            });
        }

        public GpuActivity build() {
            Map<String, Device> devices = new LinkedHashMap<>();
            Map<Device, Map<ProcessId, IntervalSet>> busyTimesByProcess = new HashMap<>();
            boolean severalHosts = gpus.asMap().values().stream()
                            .map(gpu -> gpu.host)
                            .distinct()
                            .count()
                    > 1;
            Object2IntOpenHashMap<String> titleCounts = new Object2IntOpenHashMap<>();
            for (String identity : List.copyOf(gpus.asMap().keySet())) {
                DeviceAccumulator gpu = Objects.requireNonNull(gpus.asMap().remove(identity));
                IntervalSet kernels = gpu.kernels.build();
                IntervalSet.Builder allProcesses = new IntervalSet.Builder();
                gpu.busyByProcess.values().forEach(allProcesses::addAll);
                IntervalSet busy = allProcesses.build();
                // Ranks that each see only their own GPU can all number it 0.
                String title = (severalHosts ? gpu.host + " " : "") + "GPU " + gpu.index;
                int duplicateCount = titleCounts.addTo(title, 1);
                if (!busy.isEmpty()) {
                    String uniqueTitle = duplicateCount == 0 ? title : title + " (" + (duplicateCount + 1) + ")";
                    Device device = new Device(
                            uniqueTitle, gpu.host, busy, kernels, gpu.nccl.build(), gpu.busyByProcess.size());
                    devices.put(identity, device);
                    busyTimesByProcess.put(device, gpu.busyByProcess);
                }
            }
            return new GpuActivity(devices, busyTimesByProcess, firstWorkTimesNs, nccl);
        }
    }

    public NcclMatching getNcclMatching() {
        return nccl;
    }

    public Collection<Device> getDevices() {
        return devices.values();
    }

    /** Returns the GPUs that {@code process} used, each with the process's tracks on it. */
    public Map<Device, List<Track>> findTracksByDevice(TracedProcess process) {
        Map<Device, List<Track>> used = new LinkedHashMap<>();
        for (Track track : process.getEvents().getGpuWork().getTracks()) {
            Device device = devices.get(process.getGpu(track).identity());
            if (device != null) {
                used.computeIfAbsent(device, _ -> new ArrayList<>()).add(track);
            }
        }
        return used;
    }

    /** Returns the busy times on {@code gpu} of each process that precedes {@code process} in file order. */
    List<IntervalSet> getBusyTimesOfPredecessors(Device gpu, TracedProcess process) {
        ProcessId id = ProcessId.fromProcess(process);
        return busyTimesByProcess.getOrDefault(gpu, Map.of()).entrySet().stream()
                .takeWhile(entry -> !entry.getKey().equals(id))
                .map(Map.Entry::getValue)
                .toList();
    }

    /** Returns the GPU span: from the first work on any GPU to the last. */
    public Optional<TimeRange> findSpan() {
        return span;
    }

    /**
     * Returns the GPU span from the first work of the last process to start. Ignores processes that start in its second
     * half.
     */
    public Optional<TimeRange> findSteadyStateRange() {
        return findSpan()
                .map(span -> new TimeRange(
                        firstWorkTimesNs
                                .longStream()
                                .filter(first -> first - span.fromNs() <= span.getLengthNs() / 2)
                                .reduce(span.fromNs(), Math::max),
                        span.toNs()));
    }
}
