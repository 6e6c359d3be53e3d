package sightline.importer.nsys;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import sightline.importer.load.RowKey;
import sightline.importer.load.TableMapping;
import sightline.importer.sqlite.Database;
import sightline.importer.sqlite.SourceTable;
import sightline.model.EventKind;
import sightline.model.MpiCall;
import sightline.model.NvtxRange;
import sightline.model.TrackKey;
import sightline.util.Lazy;

/** Maps the NVTX table of an export, which holds ranges, marks, domain names and, before 2022, the MPI calls. */
final class NsysNvtxTable {
    // Each event type has a second number, for events that were imported from a text file.
    private static final Set<Long> MARKS = Set.of(34L, 65L);
    private static final Set<Long> PUSH_POP = Set.of(59L, 70L);
    private static final String EVENT_TYPES = "34, 65, 59, 70, 60, 71";
    private static final int DOMAIN_NAME = 75;
    private static final String MPI_DOMAIN = "MPI";

    private final SourceTable source;
    private final Lazy<Map<Domain, String>> domains;

    private record Domain(long pid, long id) {}

    /** The domain names cost a table scan, so they are read only when an event needs one. */
    NsysNvtxTable(SourceTable source, Supplier<Database> connect) {
        this.source = source;
        domains = new Lazy<>(() -> readDomains(connect));
    }

    private Map<Domain, String> readDomains(Supplier<Database> connect) {
        Map<Domain, String> names = new HashMap<>();
        try (Database database = connect.get()) {
            database.executeQuery(
                    "SELECT " + source.selectOrNull("globalTid") + ", " + source.selectOrNull("domainId") + ", ifnull("
                            + source.selectOrNull("text") + ", (SELECT value FROM StringIds WHERE id = "
                            + source.selectOrNull("textId") + ")) FROM " + source.getQuotedName()
                            + " WHERE eventType = " + DOMAIN_NAME,
                    rows -> {
                        while (rows.nextRow()) {
                            names.put(new Domain(GlobalId.getPid(rows.getLong(0)), rows.getLong(1)), rows.getText(2));
                        }
                    });
        }
        return names;
    }

    boolean hasMpiDomain() {
        return !source.isEmpty()
                && source.hasColumn("eventType")
                && domains.get().containsValue(MPI_DOMAIN);
    }

    TableMapping mapRanges() {
        return addTextColumns(new TableMapping(EventKind.NVTX, source, this::decodeRange))
                .addKeyColumns("eventType domainId endGlobalTid")
                .expectColumns("eventType")
                .addRowIds()
                .setCondition(source.selectOrNull("eventType") + " IN (" + EVENT_TYPES + ")");
    }

    TableMapping mapMpiCalls() {
        String inMpiDomain = domains.get().entrySet().stream()
                .filter(domain -> domain.getValue().equals(MPI_DOMAIN))
                .map(domain ->
                        "(" + domain.getKey().pid() + ", " + domain.getKey().id() + ")")
                .collect(Collectors.joining(", "));
        return addTextColumns(new TableMapping(
                        EventKind.MPI,
                        source,
                        key -> GlobalId.decodeOnThread(key, new MpiCall(decodeText(key), MpiCall.Source.OTHER))))
                .setCondition("eventType IN (59, 60) AND (globalTid >> 24 & 0xFFFFFF, domainId) IN (VALUES "
                        + inMpiDomain + ")");
    }

    private TableMapping addTextColumns(TableMapping table) {
        return table.addKeyColumns("globalTid textId")
                .expectColumns("globalTid text")
                .setKeyText(source.selectOrNull("text"));
    }

    private static String decodeText(RowKey key) {
        return key.hasValue("textId") ? key.resolveName("textId") : key.getText();
    }

    private TableMapping.DecodedKey decodeRange(RowKey key) {
        long thread = key.getRequiredLong("globalTid");
        long type = key.getRequiredLong("eventType");
        long domain = key.getOrDefault("domainId", 0);
        NvtxRange.Style style = MARKS.contains(type)
                ? NvtxRange.Style.MARK
                : PUSH_POP.contains(type) ? NvtxRange.Style.PUSH_POP : NvtxRange.Style.START_END;
        NvtxRange range = new NvtxRange(
                domain == 0 ? "" : domains.get().getOrDefault(new Domain(GlobalId.getPid(thread), domain), ""),
                decodeText(key),
                style,
                key.getOrDefault("endGlobalTid", thread) != thread);
        return new TableMapping.DecodedKey(
                GlobalId.getPid(thread), new TrackKey.HostThread(GlobalId.getThreadId(thread)), range);
    }
}
