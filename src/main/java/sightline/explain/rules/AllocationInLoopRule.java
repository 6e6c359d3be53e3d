package sightline.explain.rules;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import sightline.model.CudaCall;
import sightline.model.EventTable;
import sightline.model.ProgrammingModel;
import sightline.util.Units;

/** Detects memory that is repeatedly allocated and freed between kernels. */
final class AllocationInLoopRule implements ProcessRule {
    private static final Pattern ALLOCATION_CALLS =
            Pattern.compile("cu(da)?(Malloc|MemAlloc|(Mem)?HostAlloc|(Mem)?HostRegister).*");
    private static final Pattern FREE_CALLS = Pattern.compile("cu(da|Mem)(Free|HostUnregister).*");

    private static final Pattern ALLOCATION_OR_FREE_CALLS = Pattern.compile(ALLOCATION_CALLS + "|" + FREE_CALLS);

    @Override
    public Optional<Finding> evaluateProcess(ProcessRuleContext context) {
        EventTable<CudaCall> calls = context.getCalls();
        boolean[] allocates = context.matchCallNames(ALLOCATION_CALLS);
        boolean[] frees = context.matchCallNames(FREE_CALLS);
        IntArrayList callRows = new IntArrayList();
        context.getScopedProcess()
                .forEachMatch(calls, context.matchCallNames(ALLOCATION_OR_FREE_CALLS), (call, _, _, _, _) -> {
                    if (!context.isAttributed(call) && !context.isInComputeConstruct(call)) {
                        callRows.add(call);
                    }
                });
        // A cycle is a free followed by an allocation, which excludes bulk allocation at setup and bulk freeing at the
        // end.
        long cycleCount = IntStream.range(1, callRows.size())
                .filter(index -> frees[calls.getDescriptorId(callRows.getInt(index - 1))]
                        && allocates[calls.getDescriptorId(callRows.getInt(index))])
                .count();
        if (cycleCount < Thresholds.MIN_LOOP_ITERATIONS) {
            return Optional.empty();
        }
        FindingBuilder builder = new FindingBuilder(context);
        for (int call : callRows) {
            builder.addOccurrence(context.getCallSite(call), calls.getStartNs(call), calls.getEndNs(call));
            builder.markAttributed(call);
        }
        if (!builder.exceedsThreshold()) {
            return Optional.empty();
        }
        int longestCall = Collections.max(callRows, Comparator.comparingLong(calls::getDurationNs));
        boolean usesPool = calls.findMatchingDescriptors(
                        call -> ALLOCATION_CALLS.matcher(call.name()).matches()
                                && call.name().contains("Async"))
                .isPresent();
        return Optional.of(builder.buildFinding(
                "allocation-in-loop",
                "Device allocation inside the time loop",
                Units.formatCount(callRows.size(), "call") + " allocate and free memory in "
                        + Units.formatCount(cycleCount + 1, "round") + " while no kernel runs" + builder.formatSites()
                        + ".",
                formatAdvice(
                        builder.getProgrammingModel(),
                        calls.getDescriptor(longestCall).name(),
                        usesPool)));
    }

    private static String formatAdvice(ProgrammingModel model, String longestCall, boolean usesPool) {
        if (longestCall.contains("Host")) {
            return "Pinning memory is slow: allocate or register the host buffers once before the loop, and reuse them.";
        }
        return model.selectText(
                "Create the work arrays once before the loop with enter data create, and mark them present inside it.",
                "Create the work arrays once before the loop with target enter data map(alloc: ...).",
                "Allocate the work arrays once before the time loop, and avoid automatic arrays and array temporaries inside it.",
                "Allocate the buffers once before the loop and reuse them"
                        + (longestCall.contains("Async")
                                ? ", or let the pool keep its memory: raise cudaMemPoolAttrReleaseThreshold."
                                : usesPool
                                        ? ", or take these from the memory pool too."
                                        : ", or take them from a pool with cudaMallocAsync."));
    }
}
