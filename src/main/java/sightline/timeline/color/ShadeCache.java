package sightline.timeline.color;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import sightline.model.EventDescriptor;
import sightline.model.EventTable;

/** Caches the shade index of each descriptor, since a frame needs thousands. */
public final class ShadeCache {
    private final Function<EventDescriptor, String> key;
    private final Map<EventTable<?>, byte[]> shadesPlusOne = new ConcurrentHashMap<>();

    /** Descriptors of one category with equal {@code key} values have equal colors. */
    public ShadeCache(Function<EventDescriptor, String> key) {
        this.key = key;
    }

    public static ShadeCache createByName() {
        return new ShadeCache(Palette::getColorKey);
    }

    public int getShadeIndex(EventTable<?> table, int row) {
        byte[] known = shadesPlusOne.computeIfAbsent(
                table, any -> new byte[any.getDescriptors().size()]);
        int id = table.getDescriptorId(row);
        if (known[id] == 0) {
            known[id] = (byte) (Palette.getShadeIndex(key.apply(table.getDescriptor(row))) + 1);
        }
        return known[id] - 1;
    }
}
