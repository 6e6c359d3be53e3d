package sightline.importer.nsys;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sightline.importer.load.CuptiMappings;
import sightline.importer.load.TableMapping;
import sightline.importer.sqlite.SourceTable;
import sightline.model.EventKind;
import sightline.model.NamedEvent;

/** Gives each record of a CUDA event the start of its call, since most exports have no time for it. */
final class NsysEventRecordTable {
    static final String NAME = CuptiMappings.PREFIX + "CUDA_EVENT";

    private static final List<String> COLUMNS =
            List.of("globalPid", "deviceId", "streamId", "eventId", "correlationId");

    /** The join order makes SQLite index the records, which are fewer than the calls. */
    private static final String RECORDS = """
            SELECT min(call.start) AS start, record.globalPid, record.deviceId, record.streamId, record.eventId, record.correlationId
            FROM CUPTI_ACTIVITY_KIND_RUNTIME AS call CROSS JOIN CUPTI_ACTIVITY_KIND_CUDA_EVENT AS record
            ON record.correlationId = call.correlationId AND record.globalPid >> 24 = call.globalTid >> 24
            GROUP BY record.globalPid, record.correlationId, record.eventId""";

    private NsysEventRecordTable() {}

    /** Returns no mapping if one of the tables lacks a column. */
    static Stream<TableMapping> mapRecords(SourceTable records, SourceTable calls) {
        if (!COLUMNS.stream().allMatch(records::hasColumn)
                || !Stream.of("start", "correlationId", "globalTid").allMatch(calls::hasColumn)) {
            return Stream.empty();
        }
        SourceTable timed = new SourceTable(
                NAME,
                Stream.concat(COLUMNS.stream(), Stream.of("start"))
                        .collect(Collectors.toMap(column -> column, _ -> true)),
                records.count(),
                Optional.empty(),
                Optional.of(RECORDS));
        return Stream.of(
                NsysSchemaAdapter.mapDeviceEvents(new NamedEvent(EventKind.CUDA_EVENT_RECORDS, "Event record"), timed)
                        .setTimeColumns("start", "start")
                        .setCondition("start IS NOT NULL"));
    }
}
