package sightline.importer.nvprof;

import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sightline.importer.load.CuptiMappings;
import sightline.importer.load.RowKey;
import sightline.importer.load.TableMapping;
import sightline.importer.sqlite.Database;
import sightline.importer.sqlite.Schema;
import sightline.importer.sqlite.SourceTable;
import sightline.model.EventKind;
import sightline.model.NvtxRange;
import sightline.model.RecordingInfo;
import sightline.model.TrackKey;

/** Maps the NVTX table of an nvprof file, in which a range is a start row and an end row with the same id. */
final class NvprofMarkerTable {
    static final String NAME = CuptiMappings.PREFIX + "MARKER";

    /** In {@code flags}, 1 is a mark, 2 a start and 4 an end. */
    private static final String RANGES =
            "SELECT max(iif(flags & 3, timestamp, NULL)) AS start, max(iif(flags & 5, timestamp, NULL)) AS end,"
                    + " max(name) AS name, max(domain) AS domain, max(flags & 1) AS isMark, max(objectKind) AS objectKind,"
                    + " max(iif(flags & 3, hex(objectId), NULL)) AS objectId, min(objectId) != max(objectId) AS changesThread"
                    + " FROM " + NAME + " GROUP BY id";

    private static final String KEY_COLUMNS = "name domain isMark objectKind changesThread";
    private static final int THREAD_OBJECT = 2;

    private NvprofMarkerTable() {}

    static SourceTable describeRanges(Schema schema, Database database) {
        SourceTable markers = schema.getTable(NAME);
        return markers.isEmpty()
                ? markers
                : new SourceTable(
                        NAME,
                        Stream.of(("start end objectId " + KEY_COLUMNS).split(" "))
                                .collect(Collectors.toMap(column -> column, _ -> true)),
                        new RecordingInfo.RecordCount(
                                database.queryLong("SELECT count(DISTINCT id) FROM " + NAME), true),
                        Optional.empty(),
                        Optional.of(RANGES));
    }

    static TableMapping mapRanges(SourceTable ranges, long pid) {
        return new TableMapping(
                        EventKind.NVTX,
                        ranges,
                        key -> new TableMapping.DecodedKey(pid, decodeThread(key), decodeRange(key)))
                .addKeyColumns(KEY_COLUMNS)
                .setKeyText("objectId");
    }

    /** The object id has the process and then the thread, as little-endian 32-bit numbers. */
    private static TrackKey decodeThread(RowKey key) {
        String hexDigits = key.getText();
        return key.getInt("objectKind") == THREAD_OBJECT && hexDigits.length() >= 16
                ? new TrackKey.HostThread(
                        Integer.toUnsignedLong(Integer.reverseBytes(HexFormat.fromHexDigits(hexDigits, 8, 16))))
                : TrackKey.HostThread.NONE;
    }

    /** The file does not name the style. A range that one thread starts and ends counts as push/pop. */
    private static NvtxRange decodeRange(RowKey key) {
        boolean changesThread = key.getInt("changesThread") != 0;
        NvtxRange.Style style = key.getInt("isMark") != 0
                ? NvtxRange.Style.MARK
                : changesThread || key.getInt("objectKind") != THREAD_OBJECT
                        ? NvtxRange.Style.START_END
                        : NvtxRange.Style.PUSH_POP;
        return new NvtxRange(key.resolveOptionalName("domain"), key.resolveOptionalName("name"), style, changesThread);
    }
}
