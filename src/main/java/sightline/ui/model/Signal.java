package sightline.ui.model;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** An event source between views. Unlike a property, it also fires for an equal value. */
public final class Signal<T> {
    private final List<Consumer<T>> listeners = new ArrayList<>();

    public void addListener(Consumer<T> listener) {
        listeners.add(listener);
    }

    public void emit(T value) {
        listeners.forEach(listener -> listener.accept(value));
    }
}
