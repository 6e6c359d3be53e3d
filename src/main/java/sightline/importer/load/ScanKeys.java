package sightline.importer.load;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sightline.diagnostic.DiagnosticCode;
import sightline.importer.sqlite.StringTable;
import sightline.model.ColumnGroup;
import sightline.model.EventDescriptor;
import sightline.model.TrackKey;
import sightline.storage.KeyInterner;
import sightline.storage.codec.RecordPool;

/** The distinct keys of a scan. Each is decoded once, to a track and to the id of its descriptor in the pool. */
final class ScanKeys {
    private final TableMapping table;
    private final StringTable strings;
    private final RecordPool.Builder descriptorPool;
    private final KeyInterner interner;
    private final IntArrayList poolIdsByKey = new IntArrayList();
    private final IntArrayList trackIdsByKey = new IntArrayList();
    private final List<ProcessTrack> tracks = new ArrayList<>();
    private final Map<ProcessTrack, Integer> trackIds = new HashMap<>();
    private final Int2ObjectMap<Map<DiagnosticCode, ColumnGroup>> anomaliesByKey = new Int2ObjectOpenHashMap<>();
    private final Int2ObjectMap<EventDescriptor> requestedDescriptors = new Int2ObjectOpenHashMap<>();

    record ProcessTrack(long pid, TrackKey trackKey) {}

    ScanKeys(TableMapping table, StringTable strings, RecordPool.Builder descriptorPool) {
        this.table = table;
        this.strings = strings;
        this.descriptorPool = descriptorPool;
        interner = new KeyInterner(table.getKeyColumns().size());
    }

    KeyInterner getInterner() {
        return interner;
    }

    /** Decodes the keys that were interned since the last call. */
    void decodeNewKeys() {
        for (int key = poolIdsByKey.size(); key < interner.size(); key++) {
            RowKey rowKey = createRowKey(key);
            TableMapping.DecodedKey decoded = table.decodeKey(rowKey);
            poolIdsByKey.add(descriptorPool.internRecord(EventDescriptor.class, decoded.descriptor()));
            trackIdsByKey.add(
                    (int) trackIds.computeIfAbsent(new ProcessTrack(decoded.pid(), decoded.trackKey()), track -> {
                        tracks.add(track);
                        return tracks.size() - 1;
                    }));
            if (!rowKey.getAnomalies().isEmpty()) {
                anomaliesByKey.put(key, rowKey.getAnomalies());
            }
        }
    }

    private RowKey createRowKey(int key) {
        return new RowKey(table, interner.getValues(key), interner.getText(key), strings);
    }

    /** Decodes the key again: only irregular rows need their descriptor, and all call stacks would not fit in the heap. */
    EventDescriptor getDescriptor(int key) {
        return requestedDescriptors.computeIfAbsent(
                key, _ -> table.decodeKey(createRowKey(key)).descriptor());
    }

    int getPoolId(int key) {
        return poolIdsByKey.getInt(key);
    }

    /** Returns an index into {@link #getTracks}. */
    int getTrackId(int key) {
        return trackIdsByKey.getInt(key);
    }

    List<ProcessTrack> getTracks() {
        return tracks;
    }

    boolean hasAnomalies() {
        return !anomaliesByKey.isEmpty();
    }

    Map<DiagnosticCode, ColumnGroup> getAnomalies(int key) {
        return anomaliesByKey.getOrDefault(key, Map.of());
    }
}
