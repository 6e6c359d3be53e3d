package sightline.analysis.steps;

import java.util.Comparator;
import java.util.Set;
import java.util.stream.Stream;
import sightline.analysis.calltree.CallTreeWalker;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.scope.DescriptorLookup;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.scope.StepRange;
import sightline.analysis.time.SpanDefinition;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.NvtxRange;
import sightline.model.TracedProcess;
import sightline.util.Progress;
import sightline.util.TimeRange;

/** Finds the time steps of a process: its outermost NVTX range that repeats and covers most of the work, or else its main loop. */
public final class StepFinder {
    public static final Set<EventKind> REQUIREMENTS = CallTreeWalker.REQUIREMENTS;

    private static final int MAX_CANDIDATES = 8;

    /** Ranges that fill less than half of their loop's time must have this fraction of its kernel time and MPI calls. */
    private static final double MIN_ENCLOSED_FRACTION = 0.9;

    private final ScopedProcess scoped;
    private final EventTable<NvtxRange> nvtx;

    private StepFinder(ScopedProcess scoped) {
        this.scoped = scoped;
        nvtx = scoped.getEvents().getNvtxRanges();
    }

    /** {@code name} is as {@link StepOptions#name}. Steps are found in the whole process, so that no scope renumbers them. */
    public static ProcessSteps findSteps(TracedProcess process, String name, Progress progress) {
        StepFinder finder = new StepFinder(new ScopedProcess(process, Scope.ALL, progress));
        if (!name.isEmpty()) {
            return finder.findNamedSteps(name);
        }
        // The stored times are relative to an event, and so equal on every clock.
        long originNs = process.getEvents()
                .findTimeSpan(REQUIREMENTS.toArray(EventKind[]::new))
                .map(TimeRange::fromNs)
                .orElse(0L);
        return process.findOrBuildPart(
                        "steps",
                        REQUIREMENTS,
                        ProcessSteps.class,
                        () -> finder.detectSteps().shiftBy(-originNs))
                .shiftBy(originNs);
    }

    private ProcessSteps findNamedSteps(String name) {
        Scope exact = Scope.ALL.withNvtx(name).withFoldCounters(true);
        // The name 'step' also selects the ranges 'step 1', 'step 2' and so on.
        Scope numbered = exact.withNvtx(name + " N");
        boolean[] matches = nvtx.findMatchingDescriptors(exact::matchesNvtxRange)
                .orElseGet(() -> nvtx.matchDescriptors(numbered::matchesNvtxRange));
        return ProcessSteps.fromRanges(scoped, name, matches).withoutOverlaps();
    }

    private ProcessSteps detectSteps() {
        return findRepeatedRanges()
                .filter(steps -> steps.size() >= ProcessSteps.MIN_COUNT && !steps.hasUnclosedSteps())
                .filter(this::coversWork)
                .findFirst()
                .or(() -> StepInference.inferSteps(scoped).filter(this::coversWork))
                .orElse(ProcessSteps.NONE);
    }

    private static final class Candidate {
        private long count;
        private long totalNs;
    }

    /** Returns the ranges of each folded name, in descending order of their total, and so the outer ones first. */
    private Stream<ProcessSteps> findRepeatedRanges() {
        GroupMap<String, Candidate> candidates = new GroupMap<>(Candidate::new);
        DescriptorLookup<Candidate> candidateById = candidates.indexByDescriptorId(
                nvtx,
                range -> range.isRange() && !range.isMpiCall()
                        ? range.foldCounters().getShortName()
                        : null);
        scoped.forEachInterval(nvtx, (_, id, _, _, durationNs) -> {
            Candidate candidate = candidateById.get(id);
            if (candidate != null) {
                candidate.count++;
                candidate.totalNs += durationNs;
            }
        });
        return candidates.asMap().entrySet().stream()
                .filter(entry -> entry.getValue().count >= ProcessSteps.MIN_COUNT)
                .sorted(Comparator.comparingLong(entry -> -entry.getValue().totalNs))
                .limit(MAX_CANDIDATES)
                .map(entry -> {
                    boolean[] matches = new boolean[nvtx.getDescriptors().size()];
                    for (int id = 0; id < matches.length; id++) {
                        matches[id] = entry.getValue().equals(candidateById.get(id));
                    }
                    return ProcessSteps.fromRanges(scoped, entry.getKey(), matches)
                            .withoutOverlaps();
                });
    }

    /** The work is the kernel time or, without kernels, the elapsed time. */
    private boolean coversWork(ProcessSteps steps) {
        IntervalSet times = steps.getTimes(0);
        TimeRange span = steps.findSpan(StepRange.ALL).orElseThrow();
        boolean fillsLoop = 2 * times.getLengthNs() > span.getLengthNs();
        long kernelTimeNs = measureKernelTimeNs(scoped);
        if (kernelTimeNs == 0) {
            TimeRange elapsed = (scoped.getEvents().getMpiCalls().isEmpty()
                            ? nvtx.findTimeSpan()
                            : SpanDefinition.MPI.findSpan(scoped))
                    .orElse(span);
            return fillsLoop && 2 * span.getLengthNs() > elapsed.getLengthNs();
        }
        ScopedProcess inSteps = scoped.restrictTo(times);
        double launchedFraction = (double) measureKernelTimeNs(inSteps) / kernelTimeNs;
        return fillsLoop
                ? launchedFraction > 0.5
                : launchedFraction >= MIN_ENCLOSED_FRACTION
                        && countMpiCalls(inSteps) >= MIN_ENCLOSED_FRACTION * countMpiCalls(scoped.restrictTo(span));
    }

    private static int countMpiCalls(ScopedProcess view) {
        return view.findRows(view.getEvents().getMpiCalls(), _ -> true).size()
                + view.findRows(view.getEvents().getNvtxRanges(), NvtxRange::isMpiCall)
                        .size();
    }

    private static long measureKernelTimeNs(ScopedProcess view) {
        EventTable<GpuOp> work = view.getEvents().getGpuWork();
        long[] totalNs = {0};
        view.forEachMatch(
                work,
                work.matchDescriptors(op -> !op.isMemoryOp()),
                (_, _, _, _, durationNs) -> totalNs[0] += durationNs);
        return totalNs[0];
    }
}
