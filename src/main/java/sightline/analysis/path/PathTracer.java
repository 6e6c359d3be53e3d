package sightline.analysis.path;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.analysis.gpu.NcclMatching;
import sightline.analysis.interval.IntervalCursor;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.mpi.MpiJob;
import sightline.analysis.mpi.MpiRank;
import sightline.analysis.path.PathProcess.PathThread;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.time.TraceSpan;
import sightline.model.CudaCall;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.MpiCall;
import sightline.model.ProcessId;
import sightline.model.Track;
import sightline.storage.column.LongColumn;
import sightline.util.Parallel;
import sightline.util.TimeRange;

/**
 * Walks back from the end of each interval in scope. A thread stays on the path until a call of it waited for something,
 * and GPU work leads to whatever let it start last: its launch, or the work that it had to follow.
 */
final class PathTracer {
    private static final int MAX_STALL_COUNT = 100;

    /** Work that is ready for longer than this waits for the GPU to become free. */
    private static final long MAX_LAUNCH_LATENCY_NS = 20_000;

    private final List<PathProcess> processes;
    private final Int2ObjectMap<PathProcess> processesByRank = new Int2ObjectOpenHashMap<>();
    private final Map<ProcessId, PathProcess> processesById = new LinkedHashMap<>();

    /** The waits in {@code MPI_Init} and {@code MPI_Finalize} for the last rank to call them. */
    private final Map<PathThread, List<RankWait>> jobWaits = new HashMap<>();

    /** The position of the walk: a thread, or else the GPU work {@code row} of {@code process}. */
    private PathProcess process;

    private @Nullable PathThread thread;
    private int row;
    private long timeNs;

    /** The CUDA calls of {@code thread} that start at this time or later have been looked at. */
    private long callLimitNs;

    private long floorNs;
    private long unrecordedNs;

    /** A wait from {@code startNs} that {@code target} ends at {@code endNs}. */
    private record RankWait(long startNs, long endNs, PathThread target) {}

    /** {@code scopedProcesses} must not be empty. */
    PathTracer(List<ScopedProcess> scopedProcesses, MpiJob job) {
        NcclMatching nccl = new NcclMatching();
        scopedProcesses.forEach(scoped -> nccl.addProcess(scoped.getProcess()));
        processes = scopedProcesses.stream()
                .map(scoped -> new PathProcess(scoped, job, nccl, processesByRank::containsKey))
                .toList();
        for (PathProcess candidate : processes) {
            processesById.put(ProcessId.fromProcess(candidate.scoped.getProcess()), candidate);
            MpiRank rank = job.findRank(candidate.scoped.getProcess());
            if (rank != null) {
                processesByRank.putIfAbsent(rank.getRank(), candidate);
            }
        }
        process = processes.getFirst();
        addJobWaits(MpiCall::isInit, Track::from);
        addJobWaits(MpiCall::isFinalize, track -> track.to() - 1);
    }

    /** {@code rowSelector} returns the one row of a thread that can be such a call. */
    private void addJobWaits(Predicate<MpiCall> function, ToIntFunction<Track> rowSelector) {
        List<RankWait> calls = processes.stream()
                .flatMap(rank -> rank.mpiCalls.getTracks().stream()
                        .filter(track -> function.test(rank.mpiCalls.getDescriptor(rowSelector.applyAsInt(track))))
                        .map(track -> new RankWait(
                                rank.mpiCalls.getStartNs(rowSelector.applyAsInt(track)),
                                rank.mpiCalls.getEndNs(rowSelector.applyAsInt(track)),
                                rank.getThread(track.key()))))
                .toList();
        calls.stream()
                .max(Comparator.comparingLong(RankWait::startNs))
                .ifPresent(latest -> calls.stream()
                        .filter(call -> call.startNs < latest.startNs && latest.startNs <= call.endNs)
                        .forEach(call -> jobWaits.computeIfAbsent(call.target, _ -> new ArrayList<>())
                                .add(new RankWait(call.startNs, latest.startNs, latest.target))));
    }

    CriticalPath tracePath() {
        TimeRange traceSpan = processes.stream()
                .map(candidate -> TraceSpan.findSpan(candidate.scoped.getProcess(), TraceSpan.TRACED_KINDS))
                .reduce(TimeRange::spanWith)
                .orElseThrow();
        IntervalSet.Builder union = new IntervalSet.Builder();
        processes.forEach(candidate -> union.addAll(candidate.scoped.getTimesInScope()));
        IntervalSet times = union.build().intersect(IntervalSet.fromRange(traceSpan));
        Parallel.runTasks(processes, candidate -> candidate.mpiWaits.get());
        LongColumn owners = findRangeOwners(times);
        for (int index = times.size() - 1; index >= 0; index--) {
            floorNs = times.getStartNs(index);
            startAt(times.getEndNs(index), owners.getInt(index));
            walkToFloor();
        }
        List<ProcessPath> paths = Parallel.mapTasks(processes, candidate -> candidate.path.build());
        Map<ProcessId, ProcessPath> byProcess = new LinkedHashMap<>();
        for (int index = 0; index < paths.size(); index++) {
            PathProcess owner = processes.get(index);
            ProcessPath path = paths.get(index);
            byProcess.put(ProcessId.fromProcess(owner.scoped.getProcess()), path);
            unrecordedNs += path.unknown().getLengthNs() + owner.measureTimeBesideOtherThreads(path);
            unrecordedNs += path.timesByThread().values().stream()
                    .mapToLong(onPath ->
                            onPath.intersect(owner.mpiWaits.get().unmatched()).getLengthNs())
                    .sum();
        }
        return new CriticalPath(times, byProcess, Math.min(unrecordedNs, times.getLengthNs()));
    }

    /** Returns for each interval a process whose NVTX range or step ends it, or -1. */
    private LongColumn findRangeOwners(IntervalSet times) {
        int[] owners = new int[times.size()];
        Arrays.fill(owners, -1);
        for (int owner = 0; owner < processes.size(); owner++) {
            ScopedProcess scoped = processes.get(owner).scoped;
            PathThread main = processes.get(owner).getMainThread();
            IntervalSet ranges = scoped.getTimesInScope();
            IntervalCursor cursor = new IntervalCursor(times);
            for (int index = 0; scoped.hasRanges() && index < ranges.size(); index++) {
                long endNs = ranges.getEndNs(index);
                // A process without steps has the times of the others, and need not be active then.
                if (cursor.moveTo(endNs - 1).getEndNs() == endNs
                        && endNs < scoped.getWindow().toNs()
                        && main.firstNs < endNs
                        && main.lastNs >= cursor.getStartNs()) {
                    owners[cursor.getIndex()] = owner;
                }
            }
        }
        return LongColumn.fromFunction(owners.length, index -> owners[index]);
    }

    /** Without an owner, the walk starts at GPU work that ends at {@code endNs}, or else at the thread that is active the longest. */
    private void startAt(long endNs, int owner) {
        timeNs = endNs;
        if (owner >= 0) {
            moveToThread(processes.get(owner).findThreadOfRangeEnd(endNs), endNs);
            return;
        }
        for (PathProcess candidate : processes) {
            for (Track stream : candidate.work.getTracks()) {
                int last = candidate.work.findFirstStartingAtOrAfter(stream, endNs) - 1;
                // A migration is in no stream's order: it is part of whatever caused its page fault.
                if (last >= stream.from()
                        && candidate.work.getEndNs(last) == endNs
                        && !candidate.work.getDescriptor(last).isMigration()) {
                    moveToWork(candidate, last, endNs);
                    return;
                }
            }
        }
        moveToThread(
                processes.stream()
                        .flatMap(candidate ->
                                Stream.concat(Stream.of(candidate.getMainThread()), candidate.getThreads().stream()))
                        .max(Comparator.comparingLong(candidate ->
                                candidate.firstNs < endNs ? Math.min(candidate.lastNs, endNs) : Long.MIN_VALUE))
                        .orElseThrow(),
                endNs);
    }

    private void walkToFloor() {
        int stallCount = 0;
        while (timeNs > floorNs) {
            process.scoped.checkCanceled();
            long previousNs = timeNs;
            if (thread == null) {
                walkWork();
            } else {
                walkThread(thread);
            }
            stallCount = timeNs == previousNs ? stallCount + 1 : 0;
            // Clocks that disagree can make waits depend on each other at one instant.
            if (stallCount > MAX_STALL_COUNT && thread != null) {
                thread.times.addInterval(timeNs - 1, timeNs);
                moveToThread(thread, timeNs - 1);
            }
        }
    }

    private void moveToThread(PathThread target, long atNs) {
        process = target.getProcess();
        thread = target;
        timeNs = atNs;
        callLimitNs = atNs;
    }

    private void moveToWork(PathProcess target, int targetRow, long atNs) {
        process = target;
        thread = null;
        row = targetRow;
        timeNs = atNs;
    }

    private long clampToRemainingTime(long candidateNs) {
        return Math.clamp(candidateNs, floorNs, timeNs);
    }

    private void walkThread(PathThread current) {
        RankWait rankWait = findLastMpiWait(current);
        long untilNs = clampToRemainingTime(rankWait == null ? current.firstNs : rankWait.endNs);
        if (followCudaWait(current, untilNs)) {
            return;
        }
        current.times.addInterval(untilNs, timeNs);
        if (rankWait != null) {
            moveToThread(rankWait.target, untilNs);
        } else if (!current.equals(process.getMainThread()) && process.getMainThread().firstNs < untilNs) {
            moveToThread(process.getMainThread(), untilNs);
        } else {
            process.path.getUnknownTimes().addInterval(floorNs, untilNs);
            timeNs = floorNs;
        }
    }

    private @Nullable RankWait findLastMpiWait(PathThread current) {
        RankWait latest = null;
        MpiWaits waits = process.mpiWaits.get();
        int index = waits.calls().isEmpty()
                ? -1
                : waits.cursor().findLastBefore(current.mpiCursor.findLastBefore(timeNs) + 1L);
        if (index >= 0 && current.mpiCursor.containsRow(waits.calls().getInt(index))) {
            PathProcess awaited = processesByRank.get(waits.awaitedRanks().getInt(index));
            latest = new RankWait(
                    process.mpiCalls.getStartNs(waits.calls().getInt(index)),
                    waits.waitEnds().get(index),
                    awaited.getThread(awaited.mpiCalls
                            .getTrack(waits.awaitedCalls().getInt(index))
                            .key()));
        }
        for (RankWait wait : jobWaits.isEmpty() ? List.<RankWait>of() : jobWaits.getOrDefault(current, List.of())) {
            latest = wait.startNs < timeNs && (latest == null || wait.startNs > latest.startNs) ? wait : latest;
        }
        return latest;
    }

    /** Moves to the GPU work of the last call that waited for some after {@code untilNs}. Returns false if there is none. */
    private boolean followCudaWait(PathThread current, long untilNs) {
        CudaWaits waits = process.cudaWaits.get();
        EventTable<CudaCall> calls = process.calls;

        for (int call = current.callCursor.findLastBefore(callLimitNs);
                current.callCursor.containsRow(call) && calls.getEndNs(call) > untilNs;
                call--) {
            int awaited = waits.mayWait(call) ? waits.findAwaitedWork(call) : EventTable.NONE;
            if (awaited == CudaWaits.UNRECORDED) {
                unrecordedNs +=
                        clampToRemainingTime(calls.getEndNs(call)) - clampToRemainingTime(calls.getStartNs(call));
            } else if (awaited != EventTable.NONE && process.work.getEndNs(awaited) > untilNs) {
                long endNs = clampToRemainingTime(Math.min(process.work.getEndNs(awaited), calls.getEndNs(call)));
                current.times.addInterval(endNs, timeNs);
                moveToWork(process, awaited, endNs);
                return true;
            }
        }
        return false;
    }

    private void walkWork() {
        EventTable<GpuOp> work = process.work;
        if (process.isNccl[work.getDescriptorId(row)] && followNcclWait()) {
            return;
        }
        long startNs = work.getStartNs(row);
        int predecessor = process.streams.get().findPredecessor(row);
        int call = process.scoped.getProcess().getCorrelationIndex().getApiCallRow(row);
        // A call that lasts until its work has started, as a synchronous copy does, submitted that work at its own
        // start.
        long submittedNs = call == EventTable.NONE
                ? Long.MIN_VALUE
                : process.calls.getEndNs(call) <= startNs
                        ? process.calls.getEndNs(call)
                        : process.calls.getStartNs(call);
        boolean followsWork = predecessor != EventTable.NONE && work.getEndNs(predecessor) >= submittedNs;
        long readyNs = clampToRemainingTime(Math.min(
                startNs,
                followsWork
                        ? work.getEndNs(predecessor)
                        : call == EventTable.NONE ? startNs : process.calls.getEndNs(call)));
        int competitor = clampToRemainingTime(startNs) - readyNs > MAX_LAUNCH_LATENCY_NS
                ? process.streams.get().findCompetingWork(row, MAX_LAUNCH_LATENCY_NS)
                : EventTable.NONE;
        readyNs = competitor == EventTable.NONE
                ? readyNs
                : clampToRemainingTime(Math.min(startNs, work.getEndNs(competitor)));
        process.path.addGpuSegment(row, readyNs, clampToRemainingTime(startNs), timeNs);
        if (competitor != EventTable.NONE) {
            moveToWork(process, competitor, readyNs);
        } else if (followsWork) {
            unrecordedNs += call == EventTable.NONE ? clampToRemainingTime(startNs) - readyNs : 0;
            moveToWork(process, predecessor, readyNs);
        } else if (call == EventTable.NONE) {
            moveToThread(process.getMainThread(), readyNs);
        } else {
            moveToThread(process.getCallThread(call), readyNs);
            callLimitNs = Math.min(readyNs, process.calls.getStartNs(call));
        }
    }

    /** Moves to the kernel of the last process to join a collective. Returns false if that is this one, or is not known. */
    private boolean followNcclWait() {
        NcclMatching.Wait wait = process.ncclWaits.get().get(row);
        long startNs = clampToRemainingTime(process.work.getStartNs(row));
        if (wait == null) {
            unrecordedNs += timeNs - startNs;
            return false;
        }
        if (wait.endNs() <= process.work.getStartNs(row)) {
            return false;
        }
        long joinNs = clampToRemainingTime(wait.endNs());
        process.path.addGpuSegment(row, joinNs, joinNs, timeNs);
        moveToWork(Objects.requireNonNull(processesById.get(wait.latest().id())), wait.latestRow(), joinNs);
        return true;
    }
}
