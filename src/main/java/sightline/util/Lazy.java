package sightline.util;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is computed once, on first access. Thread-safe. */
public final class Lazy<T> implements Supplier<T> {
    private final Supplier<T> supplier;
    private volatile @Nullable T value;

    public Lazy(Supplier<T> supplier) {
        this.supplier = supplier;
    }

    @Override
    public T get() {
        T current = value;
        return current != null ? current : computeOnce();
    }

    private synchronized T computeOnce() {
        T current = value;
        if (current == null) {
            current = supplier.get();
            value = current;
        }
        return current;
    }
}
