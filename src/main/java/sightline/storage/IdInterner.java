package sightline.storage;

import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.function.IntPredicate;

/**
 * Assigns sequential ids to distinct values. It stores only their hashes: with a million names, a map of objects is
 * dominated by cache misses when it compares or rehashes them.
 */
public final class IdInterner {
    private static final int NONE = -1;
    /** The probe step. It is odd and large, so that collisions do not occupy the slots of adjacent hashes. */
    private static final int STRIDE = 0x7F4A7C15;

    private final Int2IntOpenHashMap ids = new Int2IntOpenHashMap(16, 0.6f);

    public IdInterner() {
        ids.defaultReturnValue(NONE);
    }

    /** Returns the existing id for which {@code isSame} holds, or else the next id. */
    public int internId(int hash, IntPredicate isSame) {
        for (int slot = hash; ; slot += STRIDE) {
            int id = ids.get(slot);
            if (id == NONE) {
                ids.put(slot, ids.size());
                return ids.size() - 1;
            }
            if (isSame.test(id)) {
                return id;
            }
        }
    }
}
