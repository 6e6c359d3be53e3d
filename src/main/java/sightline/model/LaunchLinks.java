package sightline.model;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import sightline.diagnostic.DiagnosticCode;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;
import sightline.storage.column.PairSorter;
import sightline.storage.column.ScratchMemory;

/**
 * The stored form of a {@link CorrelationIndex}.
 *
 * @param callRows for each row of the GPU work, the row of its launch call or {@link EventTable#NONE}
 *
 * @param anomalies of the GPU work without or before its launch call
 */
record LaunchLinks(LongColumn callRows, LaunchOrder launchOrder, List<AnomalyCounters.Count> anomalies) {
    private static final int PAGE_BITS = 8;
    private static final int PAGE_MASK = (1 << PAGE_BITS) - 1;
    /** The GPU clock is fitted to the host clock, so a kernel in a valid trace can start this long before its call. */
    private static final long CLOCK_TOLERANCE_NS = 10_000;

    static LaunchLinks linkLaunches(EventTable<CudaCall> calls, EventTable<GpuOp> work) {
        Long2ObjectMap<MemorySegment> pages = indexByCorrelation(work.isEmpty() ? EventTable.createEmpty() : calls);
        LongColumnBuilder callRows = new LongColumnBuilder();
        PairSorter workByCall = new PairSorter();
        long uncorrelatedCount = 0;
        long earlyStartCount = 0;
        for (int row = 0; row < work.size(); row++) {
            long id = work.getValue(EventColumn.CORRELATION, row);
            MemorySegment page = id > 0 ? pages.get(id >> PAGE_BITS) : null;
            int call = page == null ? EventTable.NONE : page.getAtIndex(ValueLayout.JAVA_INT, id & PAGE_MASK) - 1;
            callRows.add(call);
            if (call == EventTable.NONE) {
                uncorrelatedCount += work.getDescriptor(row).isMigration() ? 0 : 1;
            } else {
                workByCall.addPair(call, row);
                earlyStartCount += work.getStartNs(row) < calls.getStartNs(call) - CLOCK_TOLERANCE_NS ? 1 : 0;
            }
        }
        AnomalyCounters anomalies = new AnomalyCounters();
        anomalies.addRecords(EventKind.KERNELS, DiagnosticCode.LAUNCH_MISSING, uncorrelatedCount);
        anomalies.addRecords(EventKind.KERNELS, DiagnosticCode.START_BEFORE_LAUNCH, earlyStartCount);
        return new LaunchLinks(callRows.build(), LaunchOrder.fromPairs(workByCall), anomalies.getCounts());
    }

    /**
     * Maps each correlation id to its call's row plus one. Ids are sequential, so dense pages stay in the CPU cache,
     * unlike hash entries. A driver call inside a runtime call has the same id, and the outer one takes precedence.
     */
    private static Long2ObjectMap<MemorySegment> indexByCorrelation(EventTable<CudaCall> calls) {
        Long2ObjectMap<MemorySegment> pages = new Long2ObjectOpenHashMap<>();
        for (int row = calls.size() - 1; row >= 0; row--) {
            long id = calls.getValue(EventColumn.CORRELATION, row);
            pages.computeIfAbsent(id >> PAGE_BITS, _ -> ScratchMemory.allocateBytes(Integer.BYTES << PAGE_BITS))
                    .setAtIndex(ValueLayout.JAVA_INT, id & PAGE_MASK, row + 1);
        }
        return pages;
    }
}
