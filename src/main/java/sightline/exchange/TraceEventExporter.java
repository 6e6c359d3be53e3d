package sightline.exchange;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import sightline.analysis.correlation.EventOrigins;
import sightline.model.EventColumn;
import sightline.model.EventRef;
import sightline.model.EventTable;
import sightline.model.TracedProcess;
import sightline.model.TrackKey;
import sightline.report.events.EventField;
import sightline.table.ColumnNames;
import sightline.table.PartitionedRows;
import sightline.table.RowReader;
import sightline.table.Table;
import sightline.util.Progress;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/** Writes {@code event_trace} in the JSON trace event format, with a flow from each call to its GPU work. */
public final class TraceEventExporter {
    private static final List<EventField> ARGUMENTS = List.of(
            EventField.BYTES,
            EventField.LOCATION,
            EventField.VARIABLE,
            EventField.NVTX_PATH,
            EventField.PEER,
            EventField.WAIT);

    private final JsonGenerator json;
    private final List<String> columnNames;
    private final Map<TracedProcess, Integer> processIds = new HashMap<>();
    private final Map<TrackId, List<Lane>> lanesByTrack = new HashMap<>();
    private int laneCount;
    private long flowCount;

    private record TrackId(EventTable<?> table, TrackKey key) {}

    /** The slices of one viewer track must nest, so events that overlap partially go to further lanes. */
    private static final class Lane {
        private final int threadId;
        private final LongArrayList openEnds = new LongArrayList();

        Lane(int threadId) {
            this.threadId = threadId;
        }

        boolean tryAddSlice(long startNs, long endNs) {
            while (!openEnds.isEmpty() && openEnds.topLong() <= startNs) {
                openEnds.popLong();
            }
            boolean fits = openEnds.isEmpty() || endNs <= openEnds.topLong();
            if (fits) {
                openEnds.push(endNs);
            }
            return fits;
        }
    }

    private TraceEventExporter(JsonGenerator json, Table events) {
        this.json = json;
        columnNames = events.columns().stream().map(ColumnNames::toIdentifier).toList();
    }

    public static void writeJson(Table events, Writer out, Progress progress) throws IOException {
        List<Supplier<RowReader>> partitions =
                PartitionedRows.fromTable(events, progress).getPartitions();
        progress.beginStage("Writing JSON", partitions.size());
        try (JsonGenerator json = JsonFactory.builder()
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .build()
                .createGenerator(ObjectWriteContext.empty(), out)) {
            TraceEventExporter exporter = new TraceEventExporter(json, events);
            json.writeStartObject().writeStringProperty("displayTimeUnit", "ns").writeArrayPropertyStart("traceEvents");
            for (Supplier<RowReader> partition : partitions) {
                exporter.writePartition(partition.get());
                progress.addProgress(1);
            }
            json.writeEndArray().writeEndObject();
        } catch (JacksonIOException failure) {
            throw failure.getCause();
        }
    }

    private void writePartition(RowReader reader) {
        EventRef first = getEvent(reader, 0);
        int processId = processIds.computeIfAbsent(first.process(), this::writeProcess);
        if (first.getTrackKey() instanceof TrackKey.MetricSeries) {
            writeCounter(reader, first, processId);
        } else {
            writeSlices(reader, first, processId);
        }
    }

    private void writeCounter(RowReader reader, EventRef first, int processId) {
        String name = first.process().formatTrack(first.getTrackKey()) + " "
                + first.getDescriptor().name();
        for (int index = 0; index < reader.size(); index++) {
            startEvent("C", name, processId, 0);
            writeTime("ts", reader.getOrderKey(index));
            json.writeObjectPropertyStart("args")
                    .writeNumberProperty(
                            "value",
                            first.table()
                                    .getValue(
                                            EventColumn.VALUE,
                                            getEvent(reader, index).row()))
                    .writeEndObject()
                    .writeEndObject();
        }
    }

    private void writeSlices(RowReader reader, EventRef first, int processId) {
        List<Lane> lanes =
                lanesByTrack.computeIfAbsent(new TrackId(first.table(), first.getTrackKey()), _ -> new ArrayList<>());
        for (int index = 0; index < reader.size(); index++) {
            long startNs = reader.getOrderKey(index);
            long durationNs = (Long) Objects.requireNonNull(reader.getCell(index, EventField.DURATION.ordinal()));
            int lane = 0;
            while (!getLane(lanes, lane, processId, first).tryAddSlice(startNs, startNs + durationNs)) {
                lane++;
            }
            int threadId = lanes.get(lane).threadId;
            startEvent("X", String.valueOf(reader.getCell(index, EventField.NAME.ordinal())), processId, threadId);
            json.writeStringProperty("cat", String.valueOf(reader.getCell(index, EventField.KIND.ordinal())));
            writeTime("ts", startNs);
            writeTime("dur", durationNs);
            writeArguments(reader, index);
            json.writeEndObject();
            if (first.getTrackKey() instanceof TrackKey.GpuStream) {
                writeFlow(getEvent(reader, index), processId, threadId, startNs);
            }
        }
    }

    private static EventRef getEvent(RowReader reader, int index) {
        return (EventRef) reader.getKeys(index).getFirst();
    }

    private int writeProcess(TracedProcess process) {
        int processId = processIds.size() + 1;
        writeMetadata("process_name", process.getTitle(), processId, 0);
        return processId;
    }

    private Lane getLane(List<Lane> lanes, int index, int processId, EventRef event) {
        if (index == lanes.size()) {
            // Thread ids are unique in the file, and differ from every process id.
            lanes.add(new Lane(1_000_000 + laneCount++));
            writeMetadata("thread_name", formatTrackName(event), processId, lanes.getLast().threadId);
        }
        return lanes.get(index);
    }

    private static String formatTrackName(EventRef event) {
        String kind = event.getDescriptor().getEventKind().getTrackTitle();
        String track = event.process().formatTrack(event.getTrackKey());
        return switch (event.getTrackKey()) {
            case TrackKey.HostThread thread -> thread.equals(TrackKey.HostThread.NONE) ? kind : kind + ", " + track;
            case TrackKey.GpuDevice _, TrackKey.MetricSeries _ -> track + " " + kind;
            case TrackKey.GpuStream _ -> track;
        };
    }

    private void writeMetadata(String property, String name, int processId, int threadId) {
        startEvent("M", property, processId, threadId);
        json.writeObjectPropertyStart("args")
                .writeStringProperty("name", name)
                .writeEndObject()
                .writeEndObject();
    }

    private void writeArguments(RowReader reader, int index) {
        json.writeObjectPropertyStart("args");
        for (EventField field : ARGUMENTS) {
            switch (reader.getCell(index, field.ordinal())) {
                case Number number -> json.writeNumberProperty(columnNames.get(field.ordinal()), number.longValue());
                case String text -> json.writeStringProperty(columnNames.get(field.ordinal()), text);
                case null, default -> {}
            }
        }
        json.writeEndObject();
    }

    /** The calls of a process precede its GPU work in the table, so their tracks exist, unless they are out of scope. */
    private void writeFlow(EventRef work, int processId, int threadId, long startNs) {
        EventOrigins.findCause(work).ifPresent(call -> {
            List<Lane> callLanes = lanesByTrack.get(new TrackId(call.table(), call.getTrackKey()));
            if (callLanes != null) {
                flowCount++;
                writeFlowEnd(
                        "s",
                        processId,
                        callLanes.getFirst().threadId,
                        call.getTimeRange().fromNs());
                writeFlowEnd("f", processId, threadId, startNs);
            }
        });
    }

    private void writeFlowEnd(String phase, int processId, int threadId, long timeNs) {
        startEvent(phase, "launch", processId, threadId);
        writeTime("ts", timeNs);
        json.writeStringProperty("cat", "launch")
                .writeNumberProperty("id", flowCount)
                .writeStringProperty("bp", "e")
                .writeEndObject();
    }

    private void startEvent(String phase, String name, int processId, int threadId) {
        json.writeStartObject()
                .writeStringProperty("ph", phase)
                .writeStringProperty("name", name)
                .writeNumberProperty("pid", processId)
                .writeNumberProperty("tid", threadId);
    }

    /** The format has microseconds. */
    private void writeTime(String property, long timeNs) {
        json.writeName(property).writeNumber(BigDecimal.valueOf(timeNs, 3).toPlainString());
    }
}
