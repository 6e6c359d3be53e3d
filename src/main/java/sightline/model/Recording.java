package sightline.model;

import java.util.Set;
import java.util.stream.Stream;
import sightline.util.Progress;

/**
 * One file of a run. This is the only class that converts the file's timestamps to the run's clock.
 *
 * @param clockOffsetNs what is added to the file's timestamps
 */
public record Recording(RecordingInfo info, RankMapping ranks, long clockOffsetNs, EventSource source) {
    /** Loads at least the events of {@code kinds} with all columns, on the run's clock. */
    public EventSource.LoadedEvents loadEvents(Set<EventKind> kinds, Progress progress) {
        return loadEvents(kinds, ColumnGroup.DETAILS, progress);
    }

    public EventSource.LoadedEvents loadEvents(Set<EventKind> kinds, ColumnGroup columnGroup, Progress progress) {
        EventSource.LoadedEvents loaded = source.loadEvents(this, kinds, columnGroup, progress);
        return new EventSource.LoadedEvents(
                loaded.processes().stream()
                        .map(process -> process.withClockOffset(clockOffsetNs))
                        .toList(),
                loaded.anomalies());
    }

    /** Returns the communicators, with their creation times on the run's clock. */
    public Stream<Communicator> getCommunicators() {
        return info.communicators().stream().map(communicator -> communicator.shiftBy(clockOffsetNs));
    }

    public Recording shiftBy(long shiftNs) {
        return new Recording(info, ranks, clockOffsetNs + shiftNs, source);
    }

    public Recording withSource(EventSource newSource) {
        return new Recording(info, ranks, clockOffsetNs, newSource);
    }

    /** Creates a process from events with the file's timestamps. */
    public TracedProcess createProcess(long pid, ProcessEvents events, DerivedParts parts) {
        return new TracedProcess(info, ranks.findRank(pid), pid, events, parts).withClockOffset(clockOffsetNs);
    }
}
