package sightline.storage.cache;

import java.util.Optional;
import java.util.function.Supplier;

/** Stores the parts of one trace's index by name. A part is a tree of records and columns, and can vanish at any time. */
public interface PartStore {
    /** Stores nothing. */
    PartStore NONE = new PartStore() {
        @Override
        public <T> Optional<T> findPart(String name, Class<T> type) {
            return Optional.empty();
        }

        @Override
        public <T> T storePart(String name, Class<T> type, T part) {
            return part;
        }
    };

    /** Returns empty if the part is missing, damaged or outdated. */
    <T> Optional<T> findPart(String name, Class<T> type);

    /** Returns an equal part that is backed by its file, or {@code part} itself if it cannot be stored. */
    <T> T storePart(String name, Class<T> type, T part);

    default <T> T findOrBuildPart(String name, Class<T> type, Supplier<T> builder) {
        return findPart(name, type).orElseGet(() -> storePart(name, type, builder.get()));
    }
}
