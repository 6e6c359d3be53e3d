package sightline.analysis.correlation;

import java.util.function.Supplier;
import sightline.analysis.interval.RangeMaximum;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.NvtxRange;

/** Projects NVTX ranges onto the GPU: from the start of the first work that is launched inside to the end of the last. */
public final class NvtxProjection {
    private NvtxProjection() {}

    /** Receives one range that launched work. {@code launchCount} is the number of launch calls. */
    public interface Visitor {
        void visitRange(int rangeRow, long gpuStartNs, long gpuEndNs, int launchCount);
    }

    /** Visits the ranges in row order, considering only the GPU work of {@code workProvider}. */
    public static void projectRanges(ScopedProcess scoped, Supplier<LaunchedWork> workProvider, Visitor visitor) {
        EventTable<NvtxRange> ranges = scoped.getEvents().getNvtxRanges();
        if (ranges.isEmpty()) {
            return;
        }
        EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
        LaunchedWork launched = workProvider.get();
        RangeMaximum lastEnd = new RangeMaximum(launched.size(), index -> work.getEndNs(launched.getWorkRow(index)));
        RangeMaximum negatedFirstStart =
                new RangeMaximum(launched.size(), index -> -work.getStartNs(launched.getWorkRow(index)));
        launched.forEachEnclosing(ranges, (row, from, to) -> {
            if (ranges.getDescriptor(row).enclosesCalls()) {
                visitor.visitRange(
                        row,
                        -negatedFirstStart.getMaximum(from, to),
                        lastEnd.getMaximum(from, to),
                        launched.countCalls(from, to));
            }
        });
    }
}
