package sightline.model;

import java.util.Map;
import java.util.stream.IntStream;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;

/**
 * The messages and requests of the MPI calls of a process. Most calls have one part. {@code MPI_Sendrecv} has its send
 * and then its receive, or one part if they are equal. {@code MPI_Waitall} and similar calls have one per request.
 *
 * @param firstParts the first part of each call, followed by the total number of parts
 */
public record MpiCallArguments(LongColumn firstParts, Map<EventColumn, LongColumn> fields) {
    public static final MpiCallArguments NONE = new MpiCallArguments(LongColumn.fromValues(0), Map.of());

    /** The parts of a call are {@code [getFirstPart(call), getFirstPart(call + 1))}. */
    public int getFirstPart(int call) {
        return firstParts.getInt(call);
    }

    /**
     * Returns {@link EventColumn#ABSENT} for a missing value. {@code PEER} is the other rank or a collective's root,
     * relative to {@code COMMUNICATOR}. Only collectives have {@code RECEIVED_BYTES}.
     */
    public long getValue(EventColumn field, int part) {
        LongColumn column = fields.get(field);
        return column == null ? EventColumn.ABSENT : column.get(part);
    }

    /** Returns the arguments of a table that has only the ascending {@code calls}. */
    public MpiCallArguments selectCalls(LongColumn calls) {
        LongColumnBuilder newFirstParts = new LongColumnBuilder();
        LongColumnBuilder parts = new LongColumnBuilder();
        for (int call : calls.asIntList()) {
            newFirstParts.add(parts.size());
            IntStream.range(getFirstPart(call), getFirstPart(call + 1)).forEach(parts::add);
        }
        newFirstParts.add(parts.size());
        return new MpiCallArguments(newFirstParts.build(), EventColumns.selectFields(fields, parts.build()));
    }
}
