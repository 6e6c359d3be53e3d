package sightline.importer.sqlite;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.nio.charset.StandardCharsets;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The string table of a file. Only ids that events refer to are fetched, since it also holds the recorded environment.
 */
public final class StringTable {
    private static final int MAX_CACHED_STRINGS = 100_000;

    private final LongFunction<byte @Nullable []> lookup;
    private final boolean zeroIsNone;
    private final Long2ObjectMap<String> cache = new Long2ObjectOpenHashMap<>();

    private StringTable(LongFunction<byte @Nullable []> lookup, boolean zeroIsNone) {
        this.lookup = lookup;
        this.zeroIsNone = zeroIsNone;
    }

    public static StringTable openNsysTable(Database database) {
        return new StringTable(database.prepareLookup("SELECT value FROM StringIds WHERE id = ?"), false);
    }

    public static StringTable openNvprofTable(Database database) {
        return new StringTable(database.prepareLookup("SELECT value FROM StringTable WHERE _id_ = ?"), true);
    }

    public boolean isNone(long id) {
        return zeroIsNone && id == 0;
    }

    @Nullable
    public String findString(long id) {
        String text = cache.get(id);
        byte[] bytes = text == null ? lookup.apply(id) : null;
        if (bytes != null) {
            text = new String(bytes, StandardCharsets.UTF_8);
            if (cache.size() == MAX_CACHED_STRINGS) {
                cache.clear();
            }
            cache.put(id, text);
        }
        return text;
    }
}
