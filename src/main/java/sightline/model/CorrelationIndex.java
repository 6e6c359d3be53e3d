package sightline.model;

import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;

/** Links the CUDA calls of a process with the GPU work that they launched. */
public final class CorrelationIndex {
    private final EventTable<CudaCall> calls;
    private final LaunchLinks links;

    CorrelationIndex(EventTable<CudaCall> calls, LaunchLinks links) {
        this.calls = calls;
        this.links = links;
    }

    public List<AnomalyCounters.Count> getAnomalies() {
        return links.anomalies();
    }

    /** Returns the row of the call that launched the GPU work, or {@link EventTable#NONE}. */
    public int getApiCallRow(int work) {
        return links.callRows().getInt(work);
    }

    /** Returns all GPU work that has a launch call. */
    public LaunchOrder getLaunchOrder() {
        return links.launchOrder();
    }

    private IntList findWorkOfCalls(int fromCall, int toCall) {
        LaunchOrder order = getLaunchOrder();
        return order.workRows().asIntList().subList(order.findFirstPosition(fromCall), order.findFirstPosition(toCall));
    }

    /** Returns the GPU work of one call. A graph launch can have many kernels. */
    public IntList getGpuOpRows(int call) {
        return findWorkOfCalls(call, call + 1);
    }

    /** Returns the GPU work of the calls on {@code thread} that are entirely within {@code [startNs, endNs]}. */
    public IntList findWorkLaunchedIn(TrackKey thread, long startNs, long endNs) {
        Track track = calls.findTrack(thread);
        if (track == null) {
            return IntList.of();
        }
        int first = calls.findFirstStartingAtOrAfter(track, startNs);
        int last = calls.findFirstStartingAtOrAfter(track, endNs + 1);
        while (last > first && calls.getEndNs(last - 1) > endNs) {
            last--;
        }
        return findWorkOfCalls(first, last);
    }
}
