package sightline.compare;

import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import sightline.model.EventDescriptor;
import sightline.model.EventRef;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.TracedProcess;
import sightline.util.TimeRange;

/** Finds the times at which the timelines of two runs can be aligned. */
public final class AlignmentAnchors {
    private AlignmentAnchors() {}

    public static OptionalLong findFirstKernelStart(List<TracedProcess> processes) {
        return processes.stream()
                .flatMapToLong(process -> {
                    EventTable<GpuOp> work = process.getEvents().getGpuWork();
                    return work.getTracks().stream()
                            .flatMapToInt(track -> IntStream.range(track.from(), track.to())
                                    .filter(row -> !work.getDescriptor(row).isMemoryOp())
                                    .limit(1))
                            .mapToLong(work::getStartNs);
                })
                .min();
    }

    public static Optional<TimeRange> findGpuSpan(List<TracedProcess> processes) {
        return processes.stream()
                .flatMap(process -> process.getEvents().getGpuWork().findTimeSpan().stream())
                .reduce(TimeRange::spanWith);
    }

    /**
     * Finds the event with the same name and ordinal in the other run, preferring the same rank.
     *
     * @param sourceNamer names the descriptors of the event's run, as {@code targetNamer} names those of the other run
     */
    public static Optional<EventRef> findCounterpart(
            EventRef event,
            Function<EventDescriptor, String> sourceNamer,
            List<TracedProcess> others,
            Function<EventDescriptor, String> targetNamer) {
        String name = sourceNamer.apply(event.getDescriptor());
        int ordinal =
                IntList.of(findRowsByName(event.table(), name, sourceNamer)).indexOf(event.row());

        return others.stream()
                .sorted(Comparator.comparing(
                        other -> !other.getRank().equals(event.process().getRank())))
                .flatMap(other -> {
                    EventTable<?> table =
                            other.getEvents().getTable(event.getDescriptor().getEventKind());
                    return Arrays.stream(findRowsByName(table, name, targetNamer))
                            .skip(ordinal)
                            .mapToObj(row -> new EventRef(other, table, row));
                })
                .findFirst();
    }

    private static int[] findRowsByName(
            EventTable<?> table, String name, Function<EventDescriptor, String> nameFunction) {
        int[] rows = table.findRows(descriptor -> nameFunction.apply(descriptor).equals(name))
                .toArray();
        IntArrays.stableSort(rows, (a, b) -> Long.compare(table.getStartNs(a), table.getStartNs(b)));
        return rows;
    }
}
