package sightline.analysis.openacc;

import java.util.Optional;
import java.util.stream.IntStream;
import sightline.model.CudaCall;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.OpenAccKind;
import sightline.model.OpenAccSite;
import sightline.model.TracedProcess;
import sightline.model.Track;

/** Recognizes the streams that are OpenACC async queues. An nsys export does not have their numbers. */
public final class AsyncQueues {
    private static final int MAX_EXAMINED_OPERATIONS = 200;

    private AsyncQueues() {}

    /**
     * Returns text such as {@code async :80}, with the line of its first construct, if the constructs that launch the
     * first kernels of {@code stream} return without waiting for them.
     */
    public static Optional<String> describeQueue(TracedProcess process, Track stream) {
        EventTable<GpuOp> work = process.getEvents().getGpuWork();
        EventTable<OpenAccSite> directives = process.getEvents().getOpenAcc();
        int[] constructs = IntStream.range(stream.from(), stream.to())
                .limit(MAX_EXAMINED_OPERATIONS)
                .filter(row -> work.getDescriptor(row).isComputation())
                .map(row -> process.findEnclosingOpenAcc(
                        process.getCorrelationIndex().getApiCallRow(row)))
                .filter(event -> event != EventTable.NONE)
                .map(directives.getNesting()::findOutermost)
                .filter(event -> directives.getDescriptor(event).kind() == OpenAccKind.COMPUTE_CONSTRUCT)
                .toArray();
        if (constructs.length == 0
                || IntStream.of(constructs).anyMatch(construct -> hasSynchronization(process, construct))) {
            return Optional.empty();
        }
        int line = directives.getDescriptor(constructs[0]).line();
        return Optional.of(line > 0 ? "async :" + line : "async");
    }

    /** Returns true if an OpenACC event contains a synchronization call. */
    public static boolean hasSynchronization(TracedProcess process, int event) {
        EventTable<OpenAccSite> directives = process.getEvents().getOpenAcc();
        EventTable<CudaCall> calls = process.getEvents().getCudaCalls();
        Track thread = calls.findTrack(directives.getTrack(event).key());
        return thread != null
                && IntStream.range(
                                calls.findFirstStartingAtOrAfter(thread, directives.getStartNs(event)),
                                calls.findFirstStartingAtOrAfter(thread, directives.getEndNs(event)))
                        .anyMatch(call -> calls.getDescriptor(call).isSynchronization());
    }
}
