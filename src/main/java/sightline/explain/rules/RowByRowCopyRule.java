package sightline.explain.rules;

import java.util.Optional;
import java.util.stream.IntStream;
import sightline.analysis.correlation.LaunchedWork;
import sightline.model.CudaCall;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.util.Units;

/** Detects an array of pointers that the OpenACC runtime moves row by row, with one of its own kernels for each pointer. */
final class RowByRowCopyRule implements ProcessRule {
    static final String RULE_ID = "row-by-row-copies";
    private static final int MIN_ROW_COUNT = 50;

    /** A longer pause between two rows ends an array. */
    private static final long MAX_ROW_INTERVAL_NS = 1_000_000;

    @Override
    public Optional<Finding> evaluateProcess(ProcessRuleContext context) {
        EventTable<GpuOp> work = context.getGpuWork();
        return work.findMatchingDescriptors(op -> op.name().startsWith("__pgi_uacc_cuda_fill"))
                .flatMap(isFill -> evaluateFills(context, isFill));
    }

    private static Optional<Finding> evaluateFills(ProcessRuleContext context, boolean[] isFill) {
        EventTable<GpuOp> work = context.getGpuWork();
        EventTable<CudaCall> calls = context.getCalls();
        LaunchedWork launched = context.getLaunchedWork();
        FindingBuilder builder =
                new FindingBuilder(context, context.getScopedProcess().getTimesInScope());
        int previousCall = EventTable.NONE;
        int roundCount = 0;
        long bytes = 0;
        for (int position = 0; position < launched.size(); position++) {
            int row = launched.getWorkRow(position);
            int call = launched.getCallRow(position);
            if (!isFill[work.getDescriptorId(row)]) {
                previousCall = work.getDescriptor(row).isMemoryOp() ? previousCall : EventTable.NONE;
                bytes += previousCall == EventTable.NONE ? 0 : work.getBytes(row);
                continue;
            }
            roundCount += previousCall == EventTable.NONE ? 1 : 0;
            if (previousCall >= calls.getTrack(call).from()
                    && calls.getEndNs(call) - calls.getEndNs(previousCall) <= MAX_ROW_INTERVAL_NS) {
                builder.addOccurrence(context.getCallSite(call), calls.getEndNs(previousCall), calls.getEndNs(call));
                IntStream.rangeClosed(previousCall, call).forEach(builder::markAttributed);
            }
            previousCall = call;
        }
        if (builder.getOccurrenceCount() < MIN_ROW_COUNT || !builder.exceedsThreshold()) {
            return Optional.empty();
        }
        return Optional.of(builder.buildFinding(
                        RULE_ID,
                        "An array of pointers is copied row by row",
                        "the runtime moves about " + Units.formatCount(builder.getOccurrenceCount(), "row") + " of "
                                + Units.formatBytes(bytes / builder.getOccurrenceCount())
                                + " one by one, and launches a kernel of its own to set the pointer to each"
                                + builder.formatSites() + ".",
                        "Allocate the rows as one contiguous array, and index it as a[i * n + j]: a data clause then moves it in one copy.")
                .withRecurrence(
                        roundCount < Thresholds.MIN_LOOP_ITERATIONS
                                ? Finding.Recurrence.ONE_TIME
                                : Finding.Recurrence.RECURRING));
    }
}
