package sightline.table;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Remembers the results for recent texts, which repeat in a long table. Not thread-safe. */
final class CachedTextTest implements Predicate<String> {
    private static final int CACHE_SIZE = 256;

    private final Predicate<String> condition;
    private final @Nullable String[] texts = new String[CACHE_SIZE];
    private final boolean[] results = new boolean[CACHE_SIZE];

    CachedTextTest(Predicate<String> condition) {
        this.condition = condition;
    }

    @Override
    public boolean test(String text) {
        int slot = text.hashCode() & (CACHE_SIZE - 1);
        if (!text.equals(texts[slot])) {
            texts[slot] = text;
            results[slot] = condition.test(text);
        }
        return results[slot];
    }
}
