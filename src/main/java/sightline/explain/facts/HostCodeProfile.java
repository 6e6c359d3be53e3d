package sightline.explain.facts;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sightline.analysis.calltree.StackFilter;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.CallStack;
import sightline.model.CallStack.Frame;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.ProcessEvents;
import sightline.model.Track;
import sightline.util.Units;

/** Profiles the code outside traced calls from CPU samples and OS runtime calls. */
public final class HostCodeProfile {
    private static final int MIN_SAMPLE_COUNT = 10;
    private static final double MIN_SAMPLE_FRACTION = 0.25;
    private static final Pattern GPU_RUNTIME = Pattern.compile("lib(acchost|accdevice|acccuda|gomp-plugin-nvptx).*");

    private static final Pattern INFRASTRUCTURE =
            Pattern.compile("lib(cuda|cupti|nvidia|ToolsInjection|mpi|open-pal|pmix|uc[pst]).*");

    private final GroupMap<String, long[]> samples = new GroupMap<>(() -> new long[1]);
    private final GroupMap<String, long[]> osTime = new GroupMap<>(() -> new long[1]);
    private long sampleCount;
    private long inGpuRuntime;

    /** Looks at the times in scope that are in none of the disjoint sets {@code excluded}. */
    public void addProcess(ScopedProcess scoped, IntervalSet... excluded) {
        ProcessEvents events = scoped.getEvents();

        EventTable<CallStack> stacks = events.getCpuSamples();
        long[] counts = new long[stacks.getDescriptors().size()];
        scoped.forEachEvent(stacks, (row, _) -> {
            if (Stream.of(excluded).noneMatch(times -> times.contains(stacks.getStartNs(row)))
                    && isOutsideCalls(events, stacks, row)) {
                counts[stacks.getDescriptorId(row)]++;
            }
        });
        for (int stack = 0; stack < counts.length; stack++) {
            if (counts[stack] > 0
                    && !StackFilter.isIdleWorker(stacks.getDescriptors().get(stack))) {
                addSamples(stacks.getDescriptors().get(stack).frames(), counts[stack]);
            }
        }
        EventTable<?> osCalls = events.getTable(EventKind.OS_CALLS);
        for (Track launching : events.getCudaCalls().getTracks()) {
            Optional.ofNullable(osCalls.findTrack(launching.key()))
                    .ifPresent(track -> scoped.forEachEvent(osCalls, track, (row, duration) -> {
                        if (isOutsideCalls(events, osCalls, row)) {
                            long excludedNs = Stream.of(excluded)
                                    .mapToLong(
                                            times -> times.getOverlapNs(osCalls.getStartNs(row), osCalls.getEndNs(row)))
                                    .sum();
                            osTime.getOrCreate(osCalls.getDescriptor(row).name())[0] +=
                                    Math.max(0, duration - excludedNs);
                        }
                    }));
        }
    }

    private static boolean isOutsideCalls(ProcessEvents events, EventTable<?> table, int row) {

        return Stream.<EventTable<?>>of(
                        events.getMpiCalls(),
                        events.getOpenAcc(),
                        events.getCudaCalls(),
                        events.getTable(EventKind.OVERHEAD))
                .allMatch(calls -> calls.getNesting().findEnclosingRow(table, row) == EventTable.NONE);
    }

    private void addSamples(List<Frame> frames, long count) {
        sampleCount += count;
        if (hasModule(frames, GPU_RUNTIME)) {
            inGpuRuntime += count;
        } else {
            findFunctionName(frames).ifPresent(name -> samples.getOrCreate(name)[0] += count);
        }
    }

    private static boolean hasModule(List<Frame> frames, Pattern modules) {
        return frames.stream()
                .anyMatch(frame -> frame.module().startsWith("lib")
                        && modules.matcher(frame.module()).matches());
    }

    /** Returns true if the stack is in the program, or in a library that is neither a GPU's runtime, MPI nor the profiler. */
    static boolean isOwnCode(CallStack stack) {
        List<Frame> callees = stack.frames().stream()
                .takeWhile(frame -> !StackFilter.isUserFrame(frame))
                .toList();
        return callees.size() < stack.frames().size()
                && !hasModule(callees, GPU_RUNTIME)
                && !hasModule(callees, INFRASTRUCTURE);
    }

    /** Returns the nearest function of the user's program or, if the stack has none, the innermost one. */
    private static Optional<String> findFunctionName(List<Frame> frames) {
        return Stream.concat(frames.stream().filter(StackFilter::isUserFrame), Stream.of(frames.getFirst()))
                .filter(frame -> frame.hasSymbol() && StackFilter.isRealFrame(frame))
                .map(Frame::function)
                .findFirst();
    }

    /**
     * Returns true if most samples are in an OpenACC runtime, which looks like host code if directives were not traced.
     */
    public boolean isMostlyGpuRuntime() {
        return 2 * inGpuRuntime > sampleCount;
    }

    /** Returns a message if one function has a significant fraction of the samples. */
    public Optional<String> describeHottestFunction() {
        return findLargest(samples, Math.max(MIN_SAMPLE_COUNT, Math.round(MIN_SAMPLE_FRACTION * (double) sampleCount)))
                .map(top -> " Of the host code's CPU samples, "
                        + FindingFormatter.formatPercent(top.getValue()[0], sampleCount) + " are in " + top.getKey()
                        + ".");
    }

    /** Returns a message if one OS call takes at least half of {@code durationNs}. */
    public Optional<String> describeBlockingCall(long durationNs) {
        return findLargest(osTime, durationNs / 2)
                .map(top -> " The host is in " + top.getKey() + " for " + Units.formatDuration(top.getValue()[0])
                        + " of it.");
    }

    private static Optional<Map.Entry<String, long[]>> findLargest(GroupMap<String, long[]> sums, long minimum) {
        return sums.asMap().entrySet().stream()
                .max(Comparator.comparingLong(sum -> sum.getValue()[0]))
                .filter(top -> top.getValue()[0] >= minimum);
    }
}
