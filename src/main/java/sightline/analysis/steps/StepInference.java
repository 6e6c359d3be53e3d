package sightline.analysis.steps;

import java.util.Optional;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.CorrelationIndex;
import sightline.model.CudaCall;
import sightline.model.EventTable;
import sightline.model.ProcessEvents;
import sightline.model.TracedProcess;
import sightline.model.TrackKey;
import sightline.storage.column.LongColumn;
import sightline.util.TimeRange;

/** Infers the steps of a process from the main loop of its launches, directives and MPI calls. */
final class StepInference {
    private StepInference() {}

    /** Each step lasts until the next one starts. */
    static Optional<ProcessSteps> inferSteps(ScopedProcess scoped) {
        return SymbolSequence.readSequence(scoped)
                .flatMap(sequence -> LoopDetector.findIterations(sequence.symbols(), sequence.weights())
                        .map(boundaries -> createSteps(scoped.getProcess(), sequence, boundaries)));
    }

    private static ProcessSteps createSteps(TracedProcess process, SymbolSequence sequence, LongColumn boundaries) {
        int count = boundaries.size() - 1;
        LongColumn starts =
                LongColumn.fromFunction(count, index -> sequence.starts().get(boundaries.getInt(index)));
        long lastEndNs = findLastEndNs(
                process,
                sequence.thread(),
                starts.get(count - 1),
                sequence.ends().get(boundaries.getInt(count) - 1));
        return new ProcessSteps(
                "",
                starts,
                LongColumn.fromFunction(count, index -> index + 1 < count ? starts.get(index + 1) : lastEndNs),
                false);
    }

    /** The last step lasts until its GPU work ends, unless the thread starts another directive or kernel before that. */
    private static long findLastEndNs(TracedProcess process, TrackKey thread, long startNs, long hostEndNs) {
        ProcessEvents events = process.getEvents();
        EventTable<CudaCall> calls = events.getCudaCalls();
        CorrelationIndex launches = process.getCorrelationIndex();
        long endNs = hostEndNs;
        for (int work : launches.findWorkLaunchedIn(thread, startNs, TimeRange.MAX_TIME_NS)) {
            int call = launches.getApiCallRow(work);
            int directive = process.findEnclosingOpenAcc(call);
            if (calls.getStartNs(call) < hostEndNs) {
                endNs = Math.max(endNs, events.getGpuWork().getEndNs(work));
            } else if (directive != EventTable.NONE) {
                return Math.clamp(
                        events.getOpenAcc()
                                .getStartNs(events.getOpenAcc().getNesting().findOutermost(directive)),
                        hostEndNs,
                        endNs);
            } else if (calls.getStartNs(call) >= endNs
                    || !events.getGpuWork().getDescriptor(work).isMemoryOp()) {
                return Math.min(endNs, calls.getStartNs(call));
            }
        }
        return endNs;
    }
}
