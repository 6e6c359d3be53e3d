package sightline.timeline.select;

import it.unimi.dsi.fastutil.ints.IntList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sightline.analysis.correlation.EventOrigins;
import sightline.analysis.mpi.MessageIndex;
import sightline.model.CorrelationIndex;
import sightline.model.EventRef;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.MpiCall;
import sightline.model.ProcessEvents;
import sightline.model.TracedProcess;

/**
 * An event with its causes and effects: directive, CUDA call, and kernel or copy.
 *
 * @param members the event itself, followed by a limited number of related events
 * @param links from each cause to its effect
 */
public record EventFlow(List<EventRef> members, List<Link> links) {
    private static final int MAX_LINKED_EVENTS = 100;
    private static final int MAX_DIRECTIVES = 8;

    /** Links a directive to a call inside it, a call to its GPU work, or the two ends of a message. */
    public record Link(EventRef from, EventRef to) {}

    public static EventFlow traceFlow(EventRef event, MessageIndex messages) {
        TracedProcess process = event.process();
        ProcessEvents events = process.getEvents();
        Set<EventRef> members = new LinkedHashSet<>(List.of(event));
        Set<Link> links = new LinkedHashSet<>();
        IntList work = event.table() == events.getGpuWork() ? IntList.of(event.row()) : findLaunchedWork(event);
        for (int row : work.subList(0, Math.min(work.size(), MAX_LINKED_EVENTS))) {
            EventRef effect = new EventRef(process, events.getGpuWork(), row);
            EventOrigins.findCause(effect).ifPresent(call -> {
                links.add(new Link(call, effect));
                members.add(call);
                members.add(effect);
                members.addAll(findEnclosingDirectives(call));
                EventOrigins.findCause(call).ifPresent(directive -> links.add(new Link(directive, call)));
            });
        }
        members.addAll(findEnclosingDirectives(event));
        if (event.table() == events.getCudaCalls()) {
            EventOrigins.findCause(event).ifPresent(directive -> links.add(new Link(directive, event)));
        }
        for (Link message : findMessageLinks(event, messages)) {
            links.add(message);
            members.addAll(List.of(message.from(), message.to()));
        }
        return new EventFlow(List.copyOf(members), List.copyOf(links));
    }

    public EventRef getEvent() {
        return members.getFirst();
    }

    static List<Link> findMessageLinks(EventRef event, MessageIndex messages) {
        IntList messageIds = event.getDescriptor() instanceof MpiCall ? messages.findMessages(event) : IntList.of();
        return messageIds
                .intStream()
                .limit(MAX_LINKED_EVENTS)
                .mapToObj(message -> new Link(messages.getSendingCall(message), messages.getReceivingCall(message)))
                .toList();
    }

    /** Returns the sender of a message that the event received, or else the event's cause. */
    public Optional<EventRef> findPrevious() {
        return links.stream()
                .filter(link -> link.to().equals(getEvent()))
                .map(Link::from)
                .findFirst()
                .or(() -> EventOrigins.findCause(getEvent()));
    }

    /** Returns the GPU work or the receiver of a call, or else the first nested call that launched work. */
    public Optional<EventRef> findNext() {
        return links.stream()
                .filter(link -> link.from().equals(getEvent()))
                .map(Link::to)
                .findFirst()
                .or(() -> links.stream()
                        .filter(link -> link.to().getDescriptor() instanceof GpuOp
                                && !link.to().equals(getEvent()))
                        .map(Link::from)
                        .findFirst());
    }

    /**
     * Returns the rows of the GPU work that a call launched, or that the calls inside any other host event launched.
     */
    static IntList findLaunchedWork(EventRef event) {
        CorrelationIndex launches = event.process().getCorrelationIndex();
        EventTable<?> table = event.table();
        return table == event.process().getEvents().getCudaCalls()
                ? launches.getGpuOpRows(event.row())
                : launches.findWorkLaunchedIn(
                        event.getTrackKey(),
                        event.getTimeRange().fromNs(),
                        event.getTimeRange().toNs());
    }

    /** Returns a limited number of the OpenACC events around {@code event}, innermost first. */
    static List<EventRef> findEnclosingDirectives(EventRef event) {
        return EventOrigins.findEnclosingDirectives(event).limit(MAX_DIRECTIVES).toList();
    }
}
