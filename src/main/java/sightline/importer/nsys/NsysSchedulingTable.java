package sightline.importer.nsys;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import sightline.importer.load.TableMapping;
import sightline.importer.sqlite.SourceTable;
import sightline.model.EventKind;
import sightline.model.NamedEvent;

/** Pairs the context switches of each thread into the intervals in which it ran. */
final class NsysSchedulingTable {
    static final String NAME = "SCHED_EVENTS";

    /** A thread that ran when the recording started or stopped lacks one switch, for which the first or last of any thread stands. */
    private static final String INTERVALS = """
            SELECT globalTid,
                   iif(isSchedIn, start, (SELECT min(start) FROM SCHED_EVENTS)) AS start,
                   iif(isSchedIn, ifnull(lead(start) OVER thread, (SELECT max(start) FROM SCHED_EVENTS)), start) AS "end",
                   iif(isSchedIn, NOT ifnull(lead(isSchedIn) OVER thread, 0), lag(start) OVER thread IS NULL) AS isRunning
            FROM SCHED_EVENTS AS switch WINDOW thread AS (PARTITION BY globalTid ORDER BY switch.start)""";

    private NsysSchedulingTable() {}

    /** Returns no mapping for a table that lacks one of the columns. */
    static Stream<TableMapping> mapIntervals(SourceTable switches) {
        SourceTable intervals = new SourceTable(
                NAME,
                Map.of("globalTid", true, "start", true, "end", true),
                switches.count(),
                Optional.empty(),
                Optional.of(INTERVALS));
        NamedEvent running = new NamedEvent(EventKind.THREAD_STATES, "Running");
        return Stream.of(new TableMapping(
                                EventKind.THREAD_STATES, intervals, key -> GlobalId.decodeOnThread(key, running))
                        .addKeyColumns("globalTid")
                        .setCondition("isRunning AND globalTid IS NOT NULL"))
                .filter(_ -> Stream.of("globalTid", "start", "isSchedIn").allMatch(switches::hasColumn));
    }
}
