package sightline.compare.profile;

import java.util.List;
import sightline.model.MpiCall;
import sightline.model.ProcessEvents;

/**
 * Whether a recording has the whole run.
 *
 * @param isTruncated whether a rank has {@code MPI_Init} and no {@code MPI_Finalize}
 * @param timeLimitNs the recording duration if the work lasts until its end, as under {@code nsys profile --duration}; otherwise 0
 * @param operationCount the number of GPU operations and MPI calls
 */
public record Completeness(boolean isTruncated, boolean hasFinalize, long timeLimitNs, long operationCount) {
    static final Completeness NONE = new Completeness(false, false, 0, 0);

    private static final double MIN_SHARE_OF_RECORDING = 0.95;

    Completeness addProcess(ProcessEvents events) {
        List<MpiCall> calls = events.getMpiCalls().getDescriptors();
        boolean finalizes = calls.stream().anyMatch(MpiCall::isFinalize);
        return new Completeness(
                isTruncated || (!finalizes && calls.stream().anyMatch(MpiCall::isInit)),
                hasFinalize || finalizes,
                timeLimitNs,
                operationCount
                        + events.getGpuWork().size()
                        + events.getMpiCalls().size());
    }

    Completeness withEndOfWork(long endNs, long recordingDurationNs) {
        boolean isCutOff = !hasFinalize && endNs >= MIN_SHARE_OF_RECORDING * recordingDurationNs;
        return new Completeness(isTruncated, hasFinalize, isCutOff ? recordingDurationNs : 0, operationCount);
    }

    /** Returns true if this run is truncated, and {@code other} reaches {@code MPI_Finalize}. */
    public boolean endsEarlierThan(Completeness other) {
        return isTruncated && other.hasFinalize && !other.isTruncated;
    }
}
