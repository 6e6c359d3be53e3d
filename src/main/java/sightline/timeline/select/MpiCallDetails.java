package sightline.timeline.select;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.StringJoiner;
import sightline.analysis.mpi.WaitState;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventColumn;
import sightline.model.EventRef;
import sightline.model.MpiCall;
import sightline.model.MpiCallArguments;
import sightline.timeline.Timeline;
import sightline.util.Progress;
import sightline.util.Units;

/** Formats the arguments, the wait state and the partners of an MPI call. */
final class MpiCallDetails {
    private static final int MAX_PARTS = 8;

    private MpiCallDetails() {}

    static void addArguments(List<EventDetails.Property> properties, EventRef event) {
        MpiCall call = event.process().getEvents().getMpiCalls().getDescriptor(event.row());
        MpiCallArguments parts = event.process().getEvents().getMpiArguments();
        int first = parts.getFirstPart(event.row());
        int count = parts.getFirstPart(event.row() + 1) - first;
        if (call.source() == MpiCall.Source.START_WAIT && count > 0) {
            properties.add(new EventDetails.Property("Requests", Units.formatCount(count)));
            return;
        }
        for (int part = first; part < first + Math.min(count, MAX_PARTS); part++) {
            boolean collective = call.source() == MpiCall.Source.COLLECTIVE;
            StringJoiner text = new StringJoiner(", ");
            emptyIfNegative(parts.getValue(EventColumn.PEER, part))
                    .ifPresent(peer -> text.add((collective ? "root " : "peer ") + peer));
            emptyIfNegative(parts.getValue(EventColumn.TAG, part)).ifPresent(tag -> text.add("tag " + tag));
            emptyIfNegative(parts.getValue(EventColumn.BYTES, part))
                    .ifPresent(bytes -> text.add(Units.formatBytes((double) bytes) + (collective ? " sent" : "")));
            emptyIfNegative(parts.getValue(EventColumn.RECEIVED_BYTES, part))
                    .ifPresent(bytes -> text.add(Units.formatBytes((double) bytes) + " received"));
            if (text.length() > 0) {
                properties.add(new EventDetails.Property(
                        collective ? "Data" : getDirection(call, part - first, count), text.toString()));
            }
        }
    }

    private static String getDirection(MpiCall call, int part, int parts) {
        String name = call.name().toLowerCase(Locale.ROOT);
        if (parts == 1 && name.contains("sendrecv")) {
            return "To and from";
        }
        return part == 0 && name.contains("send") ? "To" : "From";
    }

    /** Adds the awaited rank, and the calls at the other ends of the messages. */
    static void addPartners(
            List<EventDetails.Property> properties, EventRef event, Timeline timeline, Progress progress) {
        ScopedProcess scoped = new ScopedProcess(event.process(), Scope.ALL.withTime(event.getTimeRange()), progress);
        WaitState.forEachWait(timeline.getLoadedRun().cache().matchMpiCalls(progress), scoped, wait -> {
            if (wait.call() == event.row()) {
                properties.add(
                        1,
                        new EventDetails.Property(
                                "Waited",
                                Units.formatDuration((double) wait.durationNs()) + " for rank " + wait.awaitedRank()));
                properties.add(2, new EventDetails.Property("Cause", wait.kind().getTitle()));
            }
        });
        EventFlow.findMessageLinks(event, timeline.getMessageIndex()).stream()
                .limit(MAX_PARTS)
                .forEach(message -> {
                    boolean sent = message.from().equals(event);
                    EventRef partner = sent ? message.to() : message.from();
                    String text = partner.process().getTitle() + ", "
                            + partner.getDescriptor().name();
                    properties.add(
                            new EventDetails.Property(sent ? "Received by" : "Sent by", text, Optional.of(partner)));
                });
    }

    /** Wildcards and absent values are negative. */
    private static OptionalLong emptyIfNegative(long value) {
        return value < 0 ? OptionalLong.empty() : OptionalLong.of(value);
    }
}
