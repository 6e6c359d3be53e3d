package sightline.compare.match;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Matches the items of two collections by a sequence of key functions. Ambiguous items are left for the next one. */
public final class UniqueKeyMatcher<T> {
    private final Set<T> before;
    private final Set<T> after;
    private final Map<T, T> matches = new LinkedHashMap<>();

    public UniqueKeyMatcher(Collection<T> before, Collection<T> after) {
        this.before = new LinkedHashSet<>(before);
        this.after = new LinkedHashSet<>(after);
    }

    /** Matches the items whose key is unique on both sides. Items with a null key are skipped. */
    public UniqueKeyMatcher<T> matchByKey(Function<T, @Nullable Object> key) {
        return matchByKey(key, key);
    }

    public UniqueKeyMatcher<T> matchByKey(
            Function<T, @Nullable Object> keyBefore, Function<T, @Nullable Object> keyAfter) {
        Map<Object, Optional<T>> candidates = indexUniqueKeys(after, keyAfter);
        indexUniqueKeys(before, keyBefore).forEach((key, uniqueItem) -> {
            Optional<T> other = candidates.getOrDefault(key, Optional.empty());
            if (uniqueItem.isPresent() && other.isPresent()) {
                matches.put(uniqueItem.get(), other.get());
                before.remove(uniqueItem.get());
                after.remove(other.get());
            }
        });
        return this;
    }

    private static <T> Map<Object, Optional<T>> indexUniqueKeys(
            Set<T> items, Function<T, @Nullable Object> keyFunction) {
        Map<Object, Optional<T>> byKey = new LinkedHashMap<>();
        for (T item : items) {
            Object key = keyFunction.apply(item);
            if (key != null) {
                byKey.merge(key, Optional.of(item), (_, _) -> Optional.empty());
            }
        }
        return byKey;
    }

    public Map<T, T> getMatches() {
        return matches;
    }

    public Set<T> getUnmatchedBefore() {
        return before;
    }

    public Set<T> getUnmatchedAfter() {
        return after;
    }
}
