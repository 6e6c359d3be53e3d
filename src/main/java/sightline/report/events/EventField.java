package sightline.report.events;

import java.util.List;
import java.util.stream.Stream;
import sightline.table.Column;
import sightline.table.Role;

/** The columns of {@code event_trace}. */
public enum EventField {
    RANK(Column.createId("Rank").withRole(Role.QUALIFIER)),
    KIND(Column.createText("Kind").withRole(Role.QUALIFIER)),
    NAME(Column.createName("Name")),
    START(Column.createTimestamp("Start (ns)").withRole(Role.KEY_METRIC)),
    DURATION(Column.createDuration("Duration (ns)").withRole(Role.KEY_METRIC)),
    THREAD(Column.createId("Thread").withRole(Role.DETAIL)),
    GPU(Column.createId("GPU").withRole(Role.DETAIL)),
    STREAM(Column.createId("Stream")),
    BYTES(Column.createBytes("Bytes").withRole(Role.METRIC)),
    LOCATION(Column.createText("Location")),
    VARIABLE(Column.createText("Variable")),
    NVTX_PATH(Column.createText("NVTX Path")),
    PEER(Column.createId("Peer")),
    WAIT(Column.createDuration("Wait (ns)")),
    VALUE(Column.createCount("Value"));

    @SuppressWarnings("ImmutableEnumChecker") // A column is a record of immutable values.
    private final Column column;

    EventField(Column column) {
        this.column = column;
    }

    static List<Column> getColumns() {
        return Stream.of(values()).map(field -> field.column).toList();
    }
}
