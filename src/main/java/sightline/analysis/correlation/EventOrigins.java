package sightline.analysis.correlation;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import sightline.model.CudaCall;
import sightline.model.EventDescriptor;
import sightline.model.EventRef;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.OpenAccSite;
import sightline.model.ProcessEvents;
import sightline.model.SourceLocation;
import sightline.model.TracedProcess;
import sightline.util.Progress;

/** Follows an event back to the CUDA call and the directive that caused it. */
public final class EventOrigins {
    private EventOrigins() {}

    /** Returns the launch call of GPU work, or the innermost OpenACC event around a CUDA call or an OpenACC event. */
    public static Optional<EventRef> findCause(EventRef event) {
        TracedProcess process = event.process();
        ProcessEvents events = process.getEvents();
        return switch (event.getDescriptor()) {
            case GpuOp _ ->
                EventRef.createIfPresent(
                        process,
                        events.getCudaCalls(),
                        process.getCorrelationIndex().getApiCallRow(event.row()));
            case CudaCall _ ->
                EventRef.createIfPresent(process, events.getOpenAcc(), process.findEnclosingOpenAcc(event.row()));
            case OpenAccSite _ ->
                EventRef.createIfPresent(
                        process,
                        events.getOpenAcc(),
                        events.getOpenAcc().getNesting().getParent(event.row()));
            default -> Optional.empty();
        };
    }

    /** Returns the OpenACC events among the causes of {@code event}, innermost first. */
    public static Stream<EventRef> findEnclosingDirectives(EventRef event) {
        return Stream.iterate(findCause(event), Optional::isPresent, cause -> cause.flatMap(EventOrigins::findCause))
                .flatMap(Optional::stream)
                .filter(cause -> cause.getDescriptor() instanceof OpenAccSite);
    }

    /** Returns the line of {@link OriginCursor#findLocatingEvent}. */
    public static Optional<SourceLocation> findSourceLocation(EventRef event) {
        int row = new OriginCursor(event.process(), event.table()).findLocatingEvent(event.row());
        return row == EventTable.NONE
                ? Optional.empty()
                : event.process().getEvents().getOpenAcc().getDescriptor(row).findSourceLocation();
    }

    /** Returns the source line that all events matching {@code filter} have in common. It can scan the events. */
    public static Optional<SourceLocation> findCommonLocation(
            List<TracedProcess> processes, Predicate<EventDescriptor> filter, Progress progress) {
        List<Optional<SourceLocation>> locations = findDirectiveSites(processes)
                .filter(filter)
                .map(OpenAccSite::findSourceLocation)
                .distinct()
                .toList();
        if (locations.isEmpty()) {
            locations = processes.stream()
                    .flatMap(process -> Stream.concat(
                            findLocations(process, process.getEvents().getGpuWork(), filter, progress),
                            findLocations(process, process.getEvents().getCudaCalls(), filter, progress)))
                    .distinct()
                    .limit(2)
                    .toList();
        }
        return locations.size() == 1 ? locations.getFirst() : Optional.empty();
    }

    private static Stream<Optional<SourceLocation>> findLocations(
            TracedProcess process, EventTable<?> table, Predicate<EventDescriptor> filter, Progress progress) {
        return table.findRows(filter).mapToObj(row -> {
            progress.checkCanceled();
            return findSourceLocation(new EventRef(process, table, row));
        });
    }

    /** Returns the descriptors of the OpenACC events that have a source line. */
    public static Stream<OpenAccSite> findDirectiveSites(List<TracedProcess> processes) {
        return processes.stream()
                .flatMap(process -> process.getEvents().getOpenAcc().getDescriptors().stream())
                .filter(site -> site.findSourceLocation().isPresent());
    }

    /** Returns the line of the first directive of a function. A trace has no other lines of it. */
    public static Optional<SourceLocation> findFirstDirective(List<TracedProcess> processes, String function) {
        return findDirectiveSites(processes)
                .filter(site -> site.function().equals(function))
                .min(Comparator.comparingInt(OpenAccSite::line))
                .flatMap(OpenAccSite::findSourceLocation);
    }
}
