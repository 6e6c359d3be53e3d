package sightline.importer.nsys;

import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import sightline.importer.load.CuptiMappings;
import sightline.importer.load.TimestampBounds;
import sightline.importer.sqlite.Database;
import sightline.importer.sqlite.Schema;
import sightline.importer.sqlite.SourceTable;
import sightline.model.Session;
import sightline.util.Lazy;

/** Determines the {@link TimestampBounds} of an export. */
final class NsysTimeBase {
    private static final List<String> HOST_TABLES =
            List.of(CuptiMappings.PREFIX + "RUNTIME", "NVTX_EVENTS", "MPI_P2P_EVENTS", "OSRT_API");

    /** A smaller table is no evidence against the stated duration. */
    private static final int MIN_ROWS_TO_REFUTE_DURATION = 1000;

    private NsysTimeBase() {}

    static TimestampBounds readBounds(Database database, Schema schema, Session session, Supplier<Database> connect) {
        long zeroNs = session.startNs() - session.epochOfZeroNs();
        long startTime = schema.readFirstLong("ANALYSIS_DETAILS", "startTime");
        long uptimeNs = startTime == 0 ? 0 : startTime - zeroNs;
        boolean isSystemClock = uptimeNs == schema.readFirstLong("TARGET_INFO_SESSION_START_TIME", "systemClockNs");
        Lazy<Long> lastEventEndNs = new Lazy<>(() -> findLastEventEnd(connect, zeroNs));
        Function<OptionalLong, TimestampBounds> withEnd =
                endNs -> new TimestampBounds(zeroNs, zeroNs + 1, endNs, lastEventEndNs::get, uptimeNs, isSystemClock);
        TimestampBounds stated = withEnd.apply(OptionalLong.of(zeroNs + session.durationNs()));
        boolean isReliable = session.durationNs() > 0
                && HOST_TABLES.stream().noneMatch(table -> extendsBeyond(database, schema.getTable(table), stated));
        return isReliable ? stated : withEnd.apply(OptionalLong.empty());
    }

    /** Returns true if the last third of the table is after the stated end, as in exports that were concatenated. */
    private static boolean extendsBeyond(Database database, SourceTable table, TimestampBounds bounds) {
        return table.hasColumn("start")
                && table.rowIds()
                        .filter(ids -> ids.getCount() >= MIN_ROWS_TO_REFUTE_DURATION)
                        .map(ids ->
                                database.queryLong("SELECT min(start) FROM (SELECT start FROM " + table.getQuotedName()
                                        + " WHERE rowid >= " + (ids.last() - ids.getCount() / 3) + " LIMIT 10)"))
                        .filter(start -> start > bounds.getMaxInsideNs())
                        .isPresent();
    }

    private static long findLastEventEnd(Supplier<Database> connect, long zeroNs) {
        try (Database database = connect.get()) {
            Schema schema = new Schema(database);
            return Stream.concat(HOST_TABLES.stream(), Stream.of(CuptiMappings.PREFIX + "KERNEL"))
                    .filter(table -> schema.getTable(table).hasColumn("end"))
                    .mapToLong(table -> database.queryLong("SELECT max(end) FROM " + table))
                    .reduce(zeroNs, Math::max);
        }
    }
}
