package sightline.storage;

import it.unimi.dsi.fastutil.bytes.ByteArrays;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.function.IntPredicate;

/** Assigns ids to the distinct keys of a scan, and stores them in flat arrays, with no object per key. */
public final class KeyInterner {
    private final IdInterner interner = new IdInterner();
    private final IntPredicate isProbe = this::isProbe;
    private final LongArrayList values = new LongArrayList();
    private final IntArrayList textStarts = IntArrayList.of(0);
    private final long[] probe;
    private byte[] probeText = ByteArrays.EMPTY_ARRAY;
    private byte[] texts = ByteArrays.EMPTY_ARRAY;

    public KeyInterner(int width) {
        probe = new long[width];
    }

    /** Returns the buffer that the caller fills with a key's numbers before {@link #internProbe}. */
    public long[] getProbe() {
        return probe;
    }

    public int internProbe(byte[] text) {
        probeText = text;
        // Key values are small and correlated, such as lines and string ids, so the multiplier 31 would cause
        // collisions.
        long hash = Arrays.hashCode(text);
        for (long value : probe) {
            hash = (hash + value) * 0xD6E8FEB86659FD93L;
        }
        int id = interner.internId(Long.hashCode(hash), isProbe);
        if (id == size()) {
            int from = textStarts.getInt(id);
            int to = Math.addExact(from, text.length);
            values.addElements(values.size(), probe);
            texts = ByteArrays.grow(texts, to);
            System.arraycopy(text, 0, texts, from, text.length);
            textStarts.add(to);
        }
        return id;
    }

    private boolean isProbe(int id) {
        long[] known = values.elements();
        for (int column = 0; column < probe.length; column++) {
            if (known[id * probe.length + column] != probe[column]) {
                return false;
            }
        }
        return Arrays.equals(texts, textStarts.getInt(id), textStarts.getInt(id + 1), probeText, 0, probeText.length);
    }

    public int size() {
        return textStarts.size() - 1;
    }

    public long[] getValues(int id) {
        return Arrays.copyOfRange(values.elements(), id * probe.length, (id + 1) * probe.length);
    }

    public byte[] getText(int id) {
        return Arrays.copyOfRange(texts, textStarts.getInt(id), textStarts.getInt(id + 1));
    }
}
