package sightline.timeline.select;

import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import sightline.analysis.correlation.EventOrigins;
import sightline.analysis.kernel.NcuCommand;
import sightline.analysis.openacc.ExclusiveTime;
import sightline.model.CallStack;
import sightline.model.CounterDelta;
import sightline.model.CudaCall;
import sightline.model.EventColumn;
import sightline.model.EventDescriptor;
import sightline.model.EventRef;
import sightline.model.EventTable;
import sightline.model.GpuMetric;
import sightline.model.GpuOp;
import sightline.model.MemoryKind;
import sightline.model.MpiCall;
import sightline.model.NamedEvent;
import sightline.model.NvtxRange;
import sightline.model.OpenAccSite;
import sightline.model.PageFault;
import sightline.model.SourceLocation;
import sightline.model.TracedProcess;
import sightline.timeline.Timeline;
import sightline.timeline.view.Ticks;
import sightline.util.Progress;
import sightline.util.Units;

/**
 * The formatted properties of one event.
 *
 * @param kind the title of its event kind
 * @param source its source line, if it has one
 */
public record EventDetails(String title, String kind, List<Property> properties, Optional<SourceLocation> source) {
    private static final int MAX_FRAMES = 24;

    /** One line of the details, with an optional link to another event. */
    public record Property(String name, String value, Optional<EventRef> target) {
        public Property(String name, String value) {
            this(name, value, Optional.empty());
        }

        static Property createLink(String name, EventRef target) {
            return new Property(name, Captions.formatCaption(target.table(), target.row()), Optional.of(target));
        }
    }

    /** The cost is linear in the nested events or, for an MPI call, in the calls of its rank. */
    public static EventDetails describeEvent(EventRef event, Timeline timeline, Progress progress) {
        List<Property> properties = collectMetrics(event);
        EventDescriptor descriptor = event.getDescriptor();
        switch (descriptor) {
            case OpenAccSite site -> {
                properties.add(
                        1,
                        new Property(
                                "Exclusive",
                                Units.formatDuration(ExclusiveTime.computeExclusiveNs(
                                        event.process().getEvents().getOpenAcc(), event.row()))));
                addText(properties, "Function", site.function());
            }
            case GpuOp.Kernel kernel -> KernelDetails.addLaunch(properties, event, kernel);
            case GpuOp.Copy copy
            when copy.source() != MemoryKind.UNKNOWN ->
                properties.add(new Property(
                        "Memory",
                        copy.source().getTitle() + " → " + copy.target().getTitle()));
            case CudaCall call
            when call.result() != 0 -> properties.add(new Property("Error code", Integer.toString(call.result())));
            case CallStack stack ->
                stack.frames().stream()
                        .skip(1)
                        .limit(MAX_FRAMES)
                        .forEach(frame -> properties.add(new Property("Called by", frame.function())));
            case MpiCall _ -> MpiCallDetails.addPartners(properties, event, timeline, progress);
            case GpuOp _, CudaCall _, NvtxRange _, NamedEvent _, PageFault _, CounterDelta _, GpuMetric _ -> {}
        }
        addLinks(properties, event);
        properties.add(createStartProperty(event));
        properties.add(
                new Property("End", Ticks.formatExactTime(event.getTimeRange().toNs())));
        properties.add(new Property(
                "Where", event.process().getTitle() + ", " + event.process().formatTrack(event.getTrackKey())));
        addColumns(properties, event, false);
        if (descriptor instanceof GpuOp.Kernel kernel) {
            properties.add(new Property("Profile it", NcuCommand.formatCommand(event, kernel)));
        }
        return new EventDetails(
                descriptor.getShortName(),
                getKindTitle(descriptor),
                properties,
                EventOrigins.findSourceLocation(event));
    }

    /** Adds the columns of the event's kind that have a value: either the quantities, or the identifiers. */
    private static void addColumns(List<Property> properties, EventRef event, boolean quantities) {
        for (EventColumn column : event.getDescriptor().getEventKind().getColumns()) {
            long value = event.table().getValue(column, event.row());
            if (column.isQuantity() == quantities && value > 0) {
                properties.add(new Property(column.getTitle(), column.formatValue(value)));
            }
        }
    }

    /** Returns the properties that take constant time, for a tooltip. */
    public static List<Property> describeBriefly(EventRef event) {
        return Stream.concat(collectMetrics(event).stream(), Stream.of(createStartProperty(event)))
                .toList();
    }

    private static Property createStartProperty(EventRef event) {
        return new Property("Start", Ticks.formatExactTime(event.getTimeRange().fromNs()));
    }

    private static List<Property> collectMetrics(EventRef event) {
        List<Property> properties = new ArrayList<>();
        long durationNs = event.getTimeRange().getLengthNs();
        properties.add(new Property("Duration", Units.formatDuration((double) durationNs)));
        if (event.table().isUnfinished(event.row())) {
            properties.add(new Property("Unfinished", "still open when the recording stopped"));
        }
        long bytes = event.table().getBytes(event.row());
        addColumns(properties, event, true);
        if (bytes > 0 && durationNs > 0 && event.getDescriptor() instanceof GpuOp) {
            properties.add(new Property("Bandwidth", Units.formatBytes(bytes * 1e9 / durationNs) + "/s"));
        }
        if (event.getDescriptor() instanceof MpiCall) {
            MpiCallDetails.addArguments(properties, event);
        }

        return properties;
    }

    private static void addText(List<Property> properties, String name, String text) {
        if (!text.isEmpty()) {
            properties.add(new Property(name, text));
        }
    }

    private static void addLinks(List<Property> properties, EventRef event) {
        TracedProcess process = event.process();
        Optional<EventRef> onHost = Optional.of(event);
        if (event.getDescriptor() instanceof GpuOp) {
            onHost = EventOrigins.findCause(event);
            onHost.ifPresent(call -> {
                properties.add(createLaunchDelay(call, event));
                properties.add(Property.createLink("Launched by", call));
            });
        } else {
            addWork(properties, event);
        }
        EventFlow.findEnclosingDirectives(event)
                .forEach(directive -> properties.add(Property.createLink("Inside", directive)));
        EventTable<NvtxRange> nvtx = process.getEvents().getNvtxRanges();
        onHost.flatMap(host -> EventRef.createIfPresent(
                        process,
                        nvtx,
                        host.table() == nvtx
                                ? nvtx.getNesting().getParent(host.row())
                                : nvtx.getNesting().findEnclosingRow(host.table(), host.row())))
                .ifPresent(range -> properties.add(Property.createLink("NVTX range", range)));
    }

    /** Measures from the start of the call, since GPU work often starts before its call returns. */
    private static Property createLaunchDelay(EventRef call, EventRef work) {
        return new Property("Launch delay", Units.formatDuration((double)
                (work.getTimeRange().fromNs() - call.getTimeRange().fromNs())));
    }

    private static void addWork(List<Property> properties, EventRef event) {
        IntList rows = EventFlow.findLaunchedWork(event);
        if (rows.isEmpty()) {
            return;
        }
        EventTable<GpuOp> work = event.process().getEvents().getGpuWork();
        EventRef first = new EventRef(event.process(), work, rows.getInt(0));
        properties.add(Property.createLink(rows.size() == 1 ? "Launched" : "First launched", first));
        if (event.getDescriptor() instanceof CudaCall) {
            properties.add(createLaunchDelay(event, first));
        }
        long timeNs = rows.intStream().mapToLong(work::getDurationNs).sum();
        properties.add(new Property(
                "GPU time",
                Units.formatDuration((double) timeNs) + " in " + Units.formatCount(rows.size(), "operation")));
        long copied = rows.intStream()
                .filter(row -> work.getDescriptor(row) instanceof GpuOp.Copy)
                .mapToLong(work::getBytes)
                .sum();
        if (copied > 0) {
            properties.add(new Property("Copied", Units.formatBytes((double) copied)));
        }
    }

    private static String getKindTitle(EventDescriptor descriptor) {
        return switch (descriptor) {
            case OpenAccSite site -> "OpenACC " + site.kind().getTitle().toLowerCase(Locale.ROOT);
            case NvtxRange range -> range.isRange() ? "NVTX range" : "NVTX mark";
            case GpuOp _, CudaCall _, MpiCall _, CallStack _, NamedEvent _, PageFault _, CounterDelta _, GpuMetric _ ->
                descriptor.getEventKind().getTitle();
        };
    }
}
