package sightline.analysis.correlation;

import java.util.Set;
import sightline.analysis.interval.IntervalSet;
import sightline.model.CudaCall;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.MpiCall;
import sightline.model.TracedProcess;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;

/**
 * The copies and migrations that belong to MPI calls: those that a call launched, and those without a launch that start
 * during one.
 *
 * @param workRows ascending
 * @param callRows the MPI call of each
 */
public record MpiTransfers(LongColumn workRows, LongColumn callRows) {
    public static final Set<EventKind> REQUIREMENTS = EventKind.withGpuWork(EventKind.CUDA_CALLS, EventKind.MPI);

    public static MpiTransfers findOrBuild(TracedProcess process) {
        return process.getEvents().getMpiCalls().isEmpty()
                ? new MpiTransfers(LongColumn.EMPTY, LongColumn.EMPTY)
                : process.findOrBuildPart(
                        "mpi-transfers", REQUIREMENTS, MpiTransfers.class, () -> findTransfers(process));
    }

    private static MpiTransfers findTransfers(TracedProcess process) {
        EventTable<GpuOp> work = process.getEvents().getGpuWork();
        EventTable<CudaCall> launches = process.getEvents().getCudaCalls();
        EventTable<MpiCall> calls = process.getEvents().getMpiCalls();
        boolean[] isCommunication = calls.matchDescriptors(call -> !call.isInit() && !call.isFinalize());
        EnclosingEventCursor cursor = new EnclosingEventCursor(calls);
        LongColumnBuilder workRows = new LongColumnBuilder();
        LongColumnBuilder callRows = new LongColumnBuilder();
        work.findRows(GpuOp::isMemoryOp).forEach(row -> {
            int launch = process.getCorrelationIndex().getApiCallRow(row);
            int call = launch == EventTable.NONE
                    ? calls.getTracks().stream()
                            .mapToInt(thread ->
                                    cursor.findEnclosingRow(thread.key(), work.getStartNs(row), work.getStartNs(row)))
                            .max()
                            .orElseThrow()
                    : cursor.findEnclosingRow(
                            launches.getTrack(launch).key(), launches.getStartNs(launch), launches.getEndNs(launch));
            if (call != EventTable.NONE && isCommunication[calls.getDescriptorId(call)]) {
                workRows.add(row);
                callRows.add(call);
            }
        });
        return new MpiTransfers(workRows.build(), callRows.build());
    }

    public boolean isEmpty() {
        return workRows.isEmpty();
    }

    /** Returns the MPI call that the GPU work belongs to, or {@link EventTable#NONE}. */
    public int findCall(int workRow) {
        int index = workRows.findFirstAtLeast(0, workRows.size(), workRow);
        return index < workRows.size() && workRows.get(index) == workRow ? callRows.getInt(index) : EventTable.NONE;
    }

    public IntervalSet findIntervals(TracedProcess process) {
        EventTable<GpuOp> work = process.getEvents().getGpuWork();
        IntervalSet.Builder times = new IntervalSet.Builder();
        workRows.asIntList().forEach(row -> times.addInterval(work.getStartNs(row), work.getEndNs(row)));
        return times.build();
    }
}
